// Package owner keeps the files that root makes in another user's state directory usable by that user.
package owner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Give hands path to the owner of like. Only root can, so for anyone else it does nothing.
func Give(path string, like fs.FileInfo) error {
	uid, gid, ok := IDs(like)
	if !ok || os.Geteuid() != 0 {
		return nil
	}
	return os.Lchown(path, uid, gid)
}

// Mkdir makes a private folder for the owner of like. One that exists is left as it is.
func Mkdir(path string, like fs.FileInfo) error {
	switch err := os.Mkdir(path, 0o700); {
	case errors.Is(err, fs.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return Give(path, like)
}

// WriteFile replaces path in one step with a file that already has its mode and the owner of like.
func WriteFile(path string, data []byte, mode fs.FileMode, like fs.FileInfo) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".remit-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if uid, gid, ok := IDs(like); ok {
		// Anyone but root can at most keep the group, and only one of their own.
		if err := file.Chown(uid, gid); err != nil && os.Geteuid() == 0 {
			return errors.Join(err, file.Close())
		}
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
