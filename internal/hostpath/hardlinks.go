package hostpath

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// MaxWalked is the limit for the search of one folder with [WalkHardLinks].
const MaxWalked = 250_000

// FileID tells a file from all others, whatever its name.
type FileID struct{ device, inode uint64 }

// HardLinked identifies a regular file that has more than one name. It is false for anything else.
func HardLinked(path string, info fs.FileInfo) (FileID, bool) {
	if info == nil || !info.Mode().IsRegular() {
		return FileID{}, false
	}
	id, names := identify(path, info)
	return id, names > 1
}

// MayHold reports whether a folder is on the file's device, as each of the file's names must be.
func (id FileID) MayHold(folder Place) bool {
	if folder.Info == nil {
		return false
	}
	other, _ := identify(folder.Path, folder.Info)
	return other.device == id.device
}

// WalkHardLinks visits each file at or below root that has more than one name. It fails on a folder
// that it cannot read, and once it has seen limit entries.
func WalkHardLinks(root string, limit int, visit func(path string, id FileID)) error {
	seen := 0
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		seen++
		if seen > limit {
			return fmt.Errorf("the search stops after %d files", limit)
		}
		if err == nil && entry.Type().IsRegular() {
			var info fs.FileInfo
			info, err = entry.Info()
			if id, ok := HardLinked(path, info); ok {
				visit(path, id)
			}
		}
		if errors.Is(err, os.ErrNotExist) {
			return nil // a worker may be at work here
		}
		return err
	})
}
