package restore

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/checkpoint"
)

func openAtOnce(path string) (*os.File, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW_ANY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func renameExclusive(from int, name string, to int, newName string) error {
	return unix.RenameatxNp(from, name, to, newName, unix.RENAME_EXCL)
}

func (d dir) born(name string) int64 {
	var info unix.Stat_t
	if unix.Fstatat(d.fd(), name, &info, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return 0
	}
	return info.Btim.Nano()
}

func (d dir) chmod(name string, expected checkpoint.State, mode fs.FileMode) error {
	var info unix.Stat_t
	if err := unix.Fstatat(d.fd(), name, &info, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return err
	}
	if err := mayChmodInPlace(&info, expected); err != nil {
		return err
	}
	return unix.Fchmodat(d.fd(), name, checkpoint.ChmodBits(mode), unix.AT_SYMLINK_NOFOLLOW)
}

func (d dir) setLinkMode(name string, mode fs.FileMode) {
	_ = unix.Fchmodat(d.fd(), name, checkpoint.ChmodBits(mode), unix.AT_SYMLINK_NOFOLLOW) // it decides nothing
}

// flush puts every file system on disk, as there is no call for one.
func flush([]string) error { return unix.Sync() }
