package sqlite

import (
	"path/filepath"
	"slices"
	"strings"
)

// remoteTypes are file systems that more than one kernel uses, so that the shared memory and the
// locks on which WAL relies are not the same for every process.
var remoteTypes = []string{"nfs", "nfs4", "cifs", "smb", "smb2", "smb3", "smbfs", "virtiofs", "9p"}

// IsRemote reports whether WAL is unsafe on a type of file system, as [FileSystem] names it.
func IsRemote(fileSystem string) bool {
	return slices.Contains(remoteTypes, strings.TrimPrefix(fileSystem, "fuse."))
}

// JournalMode is the mode that a new database gets on a type of file system.
func JournalMode(fileSystem string) string {
	if IsRemote(fileSystem) {
		return "DELETE"
	}
	return "WAL"
}

// FileSystem names the type of file system on which a path lies, or would lie. It is empty if unknown.
func FileSystem(path string) string {
	for {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return fileSystem(resolved)
		}
		if path == filepath.Dir(path) {
			return ""
		}
		path = filepath.Dir(path)
	}
}
