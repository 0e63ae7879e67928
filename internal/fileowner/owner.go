// Package fileowner keeps the files that root makes in another user's state directory usable by that user.
package fileowner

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

// MkdirAll makes a private folder and its parents, each for the owner of the nearest one that
// exists, which it returns.
func MkdirAll(path string) (fs.FileInfo, error) {
	like, err := os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return like, err
	}
	like, err = MkdirAll(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	return like, Mkdir(path, like)
}

// GiveBack hands what root owns among names, and in trees, to the owner of dir. Both are relative
// to dir, need not exist, and cannot lead out of it. For anyone but root it does nothing.
func GiveBack(dir string, names, trees []string) error {
	like, err := os.Stat(dir)
	if err != nil {
		return err
	}
	uid, gid, ok := IDs(like)
	if !ok || uid == 0 || os.Geteuid() != 0 {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, tree := range trees {
		_ = fs.WalkDir(root.FS(), tree, func(name string, _ fs.DirEntry, _ error) error {
			names = append(names, name)
			return nil
		})
	}
	for _, name := range names {
		if info, missing := root.Lstat(name); missing == nil && onlyRoots(info) {
			err = errors.Join(err, root.Lchown(name, uid, gid))
		}
	}
	return err
}
