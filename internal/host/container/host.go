package container

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
)

// host is all that a container's name, mounts and hash take from the file system.
type host interface {
	// owner gives uid:gid of a folder. On Windows that is 0:0, as Node reports it.
	owner(dir string) string
	// skillFolders gives those of "skills" and ".agents/skills" that are real folders inside dir.
	skillFolders(dir string) []string
}

type fileSystem struct{ stateDir string }

// owner predicts for a folder that is not there yet. The Gateway will create it, and the best
// sign of the Gateway's user is the owner of the state directory.
func (f fileSystem) owner(dir string) string {
	var uid, gid int
	if info, err := os.Stat(dir); err == nil {
		uid, gid, _ = fileowner.IDs(info)
		return fmt.Sprintf("%d:%d", uid, gid)
	}
	if info, err := os.Stat(f.stateDir); err == nil {
		uid, gid, _ = fileowner.IDs(info)
	}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		if parent, err := os.Stat(dir); err == nil {
			if passesOnGroup(parent) {
				_, gid, _ = fileowner.IDs(parent)
			}
			break
		}
	}
	return fmt.Sprintf("%d:%d", uid, gid)
}

func (fileSystem) skillFolders(dir string) []string {
	var names []string
	for _, name := range []string{"skills", ".agents/skills"} {
		folder := filepath.Join(dir, name)
		info, err := os.Lstat(folder)
		if err == nil && info.IsDir() && hostpath.Contains(hostpath.Canon(dir), hostpath.Canon(folder)) {
			names = append(names, name)
		}
	}
	return names
}
