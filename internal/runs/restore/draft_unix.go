//go:build unix

package restore

import (
	"cmp"
	"io/fs"
	"os"
	"strings"

	"github.com/pkg/xattr"
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/checkpoint"
)

func (d dir) makeFolder(name string, like checkpoint.State) error {
	if err := unix.Mkdirat(d.fd(), name, ownersAccess); err != nil {
		return err
	}
	folder, err := d.open(name, unix.O_RDONLY|unix.O_DIRECTORY)
	if err != nil {
		return err
	}
	defer folder.Close()
	return dress(folder, like)
}

func (d dir) makeLink(name string, like checkpoint.State, target string) error {
	if err := unix.Symlinkat(target, d.fd(), name); err != nil {
		return err
	}
	_ = unix.Fchownat(d.fd(), name, int(like.UID), int(like.GID), unix.AT_SYMLINK_NOFOLLOW) // where this user may
	d.setLinkMode(name, like.Mode)
	return nil
}

// makeFile gives the new file the extended attributes of the one that it will replace, if that is named.
func (d dir) makeFile(name string, like checkpoint.State, content []byte, replaces string) error {
	file, err := d.open(name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return err
	}
	if replaces != "" {
		d.copyAttributes(replaces, file)
	}
	_, err = file.Write(content)
	if err == nil {
		err = dress(file, like)
	}
	return cmp.Or(err, file.Close())
}

// copyAttributes takes what this user may, such as an access list. Those that vouch for the old content stay behind.
func (d dir) copyAttributes(from string, to *os.File) {
	old, err := d.open(from, unix.O_RDONLY|unix.O_NONBLOCK)
	if err != nil {
		return
	}
	defer old.Close()
	names, _ := xattr.FList(old)
	for _, name := range names {
		value, err := xattr.FGet(old, name)
		if err == nil && (!strings.HasPrefix(name, "security.") || name == "security.selinux") {
			_ = xattr.FSet(to, name, value)
		}
	}
}

// dress gives a draft its owner, as far as this user may, and its mode. It never makes a program run as another user
// than it did.
func dress(file *os.File, like checkpoint.State) error {
	owned := file.Chown(int(like.UID), int(like.GID)) == nil
	if !owned {
		_ = file.Chown(-1, int(like.GID))
	}
	if !owned && like.Kind == checkpoint.File && like.Mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		return errPermission
	}
	return file.Chmod(like.Mode)
}
