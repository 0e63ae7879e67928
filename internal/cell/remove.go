package cell

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/internal/lenient"
)

const (
	// maxIdle is how long a session's folders outlast their last use.
	maxIdle    = 7 * 24 * time.Hour
	sweepEvery = time.Hour
	// sweptFile has the time of the last sweep.
	sweptFile = ".swept"
	// goneMark begins the name of a folder that is being removed.
	goneMark = ".gone-"
)

// Remove is [Cell.Close], and then removes the session's folders.
func (c *Cell) Remove() error {
	c.Close()
	all, err := os.OpenRoot(filepath.Dir(c.dir))
	if err == nil {
		defer all.Close()
		err = discard(all, filepath.Base(c.dir))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// sweep removes the folders of every idle session, unless that was done lately. What it cannot remove waits for the
// next sweep.
func (c *Cell) sweep() {
	all, err := os.OpenRoot(filepath.Dir(c.dir))
	if err != nil {
		return
	}
	defer all.Close()
	last, err := all.Lstat(sweptFile)
	if err == nil && time.Since(last.ModTime()).Abs() < sweepEvery {
		return
	}
	if all.WriteFile(sweptFile, []byte("\n"), 0o600) != nil {
		return
	}
	for _, name := range lenient.NamesIn(all.Name()) {
		info, err := all.Lstat(name)
		if err == nil && (strings.HasPrefix(name, goneMark) || time.Since(info.ModTime()) > maxIdle) {
			_ = discard(all, name)
		}
	}
}

// discard first renames a folder, so that its session never finds half of it.
func discard(all *os.Root, name string) error {
	gone := goneMark + rand.Text()
	if err := all.Rename(name, gone); err != nil {
		return err
	}
	if all.RemoveAll(gone) == nil {
		return nil
	}
	unlock(all, gone)
	return all.RemoveAll(gone)
}

// unlock makes every folder of a tree writable, as those of Go's module cache are not.
func unlock(parent *os.Root, name string) {
	_ = parent.Chmod(name, 0o700) // the removal reports what stays
	folder, err := parent.OpenRoot(name)
	if err != nil {
		return
	}
	defer folder.Close()
	entries, _ := fs.ReadDir(folder.FS(), ".")
	for _, entry := range entries {
		if entry.IsDir() {
			unlock(folder, entry.Name())
		}
	}
}
