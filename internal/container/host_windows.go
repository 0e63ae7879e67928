package container

import "io/fs"

// ownerOf is 0:0 for every file, as Node reports it on Windows.
func ownerOf(fs.FileInfo) (uid, gid uint32) { return 0, 0 }

func passesOnGroup(fs.FileInfo) bool { return false }
