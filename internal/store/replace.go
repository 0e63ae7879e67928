package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/remit/remit/internal/fileowner"
)

// Replace puts a private file in place in one step, and on disk. It makes the folder if need be, and what it makes
// belongs to the owner of the folder above, also when root runs it.
func Replace(path string, data []byte) error { return replace(path, data, true) }

// Rewrite is [Replace] for a file that people keep. A link to it stays a link, and it keeps its mode and, as far as
// this user can give it, its owner.
func Rewrite(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Replace(path, data)
	}
	like, statErr := os.Stat(target)
	if err != nil || statErr != nil {
		return cmp.Or(err, statErr)
	}
	return put(target, data, like, like.Mode().Perm(), true)
}

func replace(path string, data []byte, flush bool) error {
	like, err := fileowner.MkdirAll(filepath.Dir(path))
	if err != nil {
		return err
	}
	return put(path, data, like, private, flush)
}

const private = 0o600

func put(path string, data []byte, like fs.FileInfo, mode fs.FileMode, flush bool) error {
	folder := filepath.Dir(path)
	// What a killed writer leaves is named after its file, and can be cleared away with it.
	fresh, err := os.CreateTemp(folder, filepath.Base(path)+".*.new")
	if err != nil {
		return err
	}
	_, err = fresh.Write(data)
	if err == nil && mode != private {
		err = fresh.Chmod(mode)
	}
	if err == nil && flush {
		err = fresh.Sync()
	}
	err = errors.Join(err, fresh.Close(), fileowner.Give(fresh.Name(), like))
	if err == nil {
		err = os.Rename(fresh.Name(), path)
	}
	if err != nil {
		_ = os.Remove(fresh.Name())
		return err
	}
	if !flush {
		return nil
	}
	return SyncFolders(folder, folder)
}

// SyncFile puts a file's content on disk. This process must not have it open in SQLite,
// whose locks the closing would drop.
func SyncFile(path string) error { return sync(path, os.O_RDWR) }

// SyncFolders puts the entries of a folder, and of its parents up to top, on disk.
func SyncFolders(folder, top string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be flushed there
	}
	for ; len(folder) >= len(top); folder = filepath.Dir(folder) {
		if err := sync(folder, os.O_RDONLY); err != nil || folder == top {
			return err
		}
	}
	return nil
}

func sync(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
