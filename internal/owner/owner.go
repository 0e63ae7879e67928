// Package owner keeps the files that root makes in another user's state directory usable by that user.
package owner

import (
	"errors"
	"io/fs"
	"os"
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
