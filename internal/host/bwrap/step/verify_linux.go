package step

import (
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/exact"
)

// verify proves, inside a sandbox, that each mount is the planned file at the planned place. bubblewrap goes by
// names, and another command may have swapped one for a symbolic link meanwhile.
func verify(checks []Check) error {
	for _, check := range checks {
		err := check.verify()
		if err != nil {
			return fmt.Errorf("%s: %w", check.Path, err)
		}
	}
	return nil
}

func (c Check) verify() error {
	fd, err := exact.Open(c.Path, unix.O_PATH)
	switch {
	case exact.Missing(err) && c.Optional:
		return nil
	case exact.Missing(err):
		return ErrChanged
	case err != nil:
		return err
	}
	defer unix.Close(fd)
	stat, err := exact.Stat(fd, "")
	if err != nil {
		return err
	}
	var system unix.Statfs_t
	err = unix.Fstatfs(fd, &system)
	if err != nil {
		return err
	}
	planned := unix.Mkdev(stat.Dev_major, stat.Dev_minor) == c.Device && stat.Ino == c.Inode
	if c.Tmpfs {
		planned = system.Type == unix.TMPFS_MAGIC && uint32(stat.Mode&^unix.S_IFMT) == c.Mode
	}
	mounted := stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
	if !planned || !mounted || c.ReadOnly && system.Flags&unix.ST_RDONLY == 0 {
		return ErrChanged
	}
	return nil
}
