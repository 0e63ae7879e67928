//go:build unix

package restore

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/checkpoint"
)

func (d dir) fd() int { return int(d.file.Fd()) }

func (d dir) open(name string, flags int) (*os.File, error) {
	fd, err := unix.Openat(d.fd(), name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func (d dir) writable() error { return unix.Faccessat(d.fd(), ".", unix.W_OK|unix.X_OK, 0) }

func (d dir) remove(name string, folder bool) error {
	if folder {
		return unix.Unlinkat(d.fd(), name, unix.AT_REMOVEDIR)
	}
	return unix.Unlinkat(d.fd(), name, 0)
}

func (d dir) renameOver(name string, to dir, newName string) error {
	return unix.Renameat(d.fd(), name, to.fd(), newName)
}

// renameNew replaces nothing, where the file system can promise that.
func (d dir) renameNew(name string, to dir, newName string) error {
	err := renameExclusive(d.fd(), name, to.fd(), newName)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return d.renameOver(name, to, newName)
	}
	return err
}

// mayChmodInPlace refuses what is not the expected inode in the expected mode, and a file with other names.
func mayChmodInPlace(info *unix.Stat_t, expected checkpoint.State) error {
	format := uint32(info.Mode) & unix.S_IFMT //nolint:unconvert // 16 bits on macOS
	bits := uint32(info.Mode) &^ unix.S_IFMT  //nolint:unconvert // the same
	switch {
	case (format == unix.S_IFDIR) != expected.IsFolder(), format == unix.S_IFLNK:
		return errChanged
	case info.Ino != expected.Stamp.Inode, bits != checkpoint.ChmodBits(expected.Mode):
		return errChanged
	case format != unix.S_IFDIR && info.Nlink > 1:
		return errHardLinks
	}
	return nil
}
