package configedit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/xattr"
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
)

// exchange swaps a new file with the old in one step, and then looks at what came out. So it also finds the edit of
// a writer that takes no lock, and gives it back.
func (c copyFolder) exchange(path, old, text string) error {
	// A hard link, or a bind mount elsewhere, would keep showing the old file.
	var stat unix.Stat_t
	if unix.Stat(path, &stat) == nil && stat.Nlink > 1 {
		return errors.ErrUnsupported
	}
	if mounts, _ := hostpath.ReadMounts(); len(mounts.Aliases(path)) > 0 {
		return errors.ErrUnsupported
	}
	err := c.stage(text, func(file *os.File) error {
		if copyAttributes(path, file) != nil {
			return errors.ErrUnsupported
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer discard([]string{c.staged()})
	swap := func() error {
		return unix.Renameat2(unix.AT_FDCWD, c.staged(), unix.AT_FDCWD, path, unix.RENAME_EXCHANGE)
	}
	switch {
	case !holds(path, old):
		return ErrChanged
	case swap() != nil: // the file is a mount of its own, or its file system cannot swap
		return errors.ErrUnsupported
	case holds(c.staged(), old):
		discard([]string{c.staged()}) // before the slow part, since it has the config's mode
		flush(path)
		flush(filepath.Dir(path))
		return nil
	case swap() == nil && holds(c.staged(), text):
		return ErrChanged
	}
	rescued := filepath.Join(c.dir, "displaced_"+c.stamp+"-"+filepath.Base(path))
	raced := fmt.Errorf("another program keeps saving it; one of its versions is now %s, so compare the two", rescued)
	return errors.Join(raced, os.Rename(c.staged(), rescued))
}

// copyAttributes gives a file the owner, mode and extended attributes of another, and no others. An ACL is one of them.
func copyAttributes(from string, to *os.File) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	uid, gid, _ := fileowner.IDs(info)
	if err := to.Chown(uid, gid); err != nil {
		return err
	}
	_ = xattr.FRemove(to, "system.posix_acl_access") // its folder may have handed one down
	names, err := xattr.List(from)
	if err != nil && !errors.Is(err, unix.ENOTSUP) {
		return err
	}
	for _, name := range names {
		value, err := xattr.Get(from, name)
		if err != nil {
			return err
		}
		if err := xattr.FSet(to, name, value); err != nil {
			return err
		}
	}
	return to.Chmod(info.Mode())
}

// flush may fail: after a power cut the file is then the old one, whole.
func flush(path string) {
	if file, err := os.Open(path); err == nil {
		_ = errors.Join(file.Sync(), file.Close())
	}
}

// mayWrite finds a read-only mount or an immutable file.
func mayWrite(path string) error { return unix.Access(path, unix.W_OK) }
