package bwrap

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Verify proves, inside a sandbox, that each mount is the planned file at the planned place. bubblewrap goes by
// names, and another command may have swapped one for a symbolic link meanwhile.
func Verify(checks []Check) error {
	for _, check := range checks {
		err := check.verify()
		if err != nil {
			return fmt.Errorf("%s: %w", check.Path, err)
		}
	}
	return nil
}

func (c Check) verify() error {
	fd, err := openExact(c.Path, unix.O_PATH)
	switch {
	case missing(err) && c.Optional:
		return nil
	case missing(err):
		return ErrChanged
	case err != nil:
		return err
	}
	defer unix.Close(fd)
	stat, err := statAt(fd, "")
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

// Breached gives a hidden or read-only path that has appeared or been replaced where no mount holds it, or nothing.
// The sandbox is then no longer what its walls say, and its command must end.
func (l *Layout) Breached() (path string) {
	for _, w := range l.watches {
		was := w.was
		if was.standIn {
			was = l.reservedAt(w.path)
		}
		now, err := look(w.path)
		switch {
		case err != nil:
			return w.path
		case now.kind == notThere && w.mayGo:
		case now.kind != was.kind || !sameFile(was, now):
			return w.path
		}
	}
	return ""
}

func sameFile(was, now file) bool {
	return was.device == now.device && was.inode == now.inode && (was.born == 0 || was.born == now.born)
}
