package fileowner

import (
	"io/fs"
	"os/exec"
)

// IDs returns the user and group that own a file, where the system has such numbers.
func IDs(fs.FileInfo) (uid, gid int, ok bool) { return 0, 0, false }

// RunAs changes nothing: only root can run a command as another user.
func RunAs(*exec.Cmd, fs.FileInfo) {}

// Become changes nothing: only root can become another user.
func Become(fs.FileInfo) (home string, err error) { return "", nil }

func onlyRoots(fs.FileInfo) bool { return false }
