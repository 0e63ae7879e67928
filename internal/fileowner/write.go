package fileowner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// tempName matches what [os.CreateTemp] makes of tempPattern.
var tempName = regexp.MustCompile(`^\.remit-\d+$`)

const tempPattern = ".remit-*"

// ErrSwept is returned by [CreateFile] when another process's [Sweep] came between. It can be tried again.
var ErrSwept = errors.New("the temporary file was removed")

// CreateFile makes a file in one step, which already has its mode and the owner of like.
// It fails with [fs.ErrExist] if there is one.
func CreateFile(path string, data []byte, mode fs.FileMode, like fs.FileInfo) error {
	temp, err := os.CreateTemp(filepath.Dir(path), tempPattern)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := fill(temp, data, mode, like); err != nil {
		return err
	}
	err = os.Link(temp.Name(), path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ErrSwept
	case err == nil || errors.Is(err, fs.ErrExist):
		return err
	}
	// The file system has no hard links.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err := fill(file, data, mode, like); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Sweep deletes the temporary files that killed writers have left in a folder, as far as it may.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if tempName.MatchString(entry.Name()) && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// fill also closes the file.
func fill(file *os.File, data []byte, mode fs.FileMode, like fs.FileInfo) error {
	if uid, gid, ok := IDs(like); ok {
		// Anyone but root can at most keep the group, and only one of their own.
		if err := file.Chown(uid, gid); err != nil && os.Geteuid() == 0 {
			return errors.Join(err, file.Close())
		}
	}
	_, err := file.Write(data)
	return errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}
