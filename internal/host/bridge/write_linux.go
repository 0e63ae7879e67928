package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func (o *operation) create(ctx context.Context, n *node) error {
	if err := o.mayChange(ctx, n); err != nil {
		return err
	}
	if !n.absent() {
		return unix.EEXIST
	}
	if err := o.needFolderOf(ctx, n, o.Parents); err != nil {
		return err
	}
	return o.writeNew(n.folder(), n.name, nil)
}

// write puts a whole new file in the place of the old one, where nobody could tell that from changing it.
func (o *operation) write(ctx context.Context, n *node) error {
	if err := o.mayChange(ctx, n); err != nil {
		return err
	}
	if n.absent() && n.isMount() {
		return o.create(ctx, n) // the folder around it may not be the session's, even for a moment
	}
	if n.absent() {
		if err := o.needFolderOf(ctx, n, o.Parents); err != nil {
			return err
		}
		return o.replace(n, nil)
	}
	if err := plainFile(n); err != nil {
		return err
	}
	if err := soleName(n); err != nil {
		return err
	}
	file, err := n.reopen(os.O_WRONLY) // which also proves that its mode allows it
	if err != nil {
		return err
	}
	defer file.Close()
	if !n.isMount() && !hasAttributes(file) {
		err := o.replace(n, &n.info)
		// Otherwise the folder takes no new file, the owner is another user, or the host has mounted the file.
		if !errors.Is(err, os.ErrPermission) && !errors.Is(err, unix.EBUSY) && !errors.Is(err, unix.EROFS) {
			return err
		}
	}
	return o.overwrite(file, n.info.Size)
}

// hasAttributes is true if a new file would lack something of this one's, such as its access list.
func hasAttributes(file *os.File) bool {
	list := make([]byte, 256)
	size, err := unix.Flistxattr(int(file.Fd()), list)
	if err != nil {
		return errors.Is(err, unix.ERANGE)
	}
	return slices.ContainsFunc(strings.Split(string(list[:size]), "\x00"), func(name string) bool {
		return name != "" && name != "security.selinux"
	})
}

func (o *operation) replace(n *node, like *unix.Stat_t) error {
	draft := ".remit-" + rand.Text()
	if err := o.writeNew(n.folder(), draft, like); err != nil {
		return err
	}
	err := unix.Renameat(n.folder(), draft, n.folder(), n.name)
	if err != nil {
		_ = unix.Unlinkat(n.folder(), draft, 0)
	}
	return err
}

// writeNew makes a file, with the owner and mode of another if one is given. If it fails, it leaves none.
func (o *operation) writeNew(folder int, name string, like *unix.Stat_t) error {
	mode := uint32(0o666)
	if like != nil {
		mode = 0o600
	}
	fd, err := unix.Openat(folder, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, mode)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), name)
	if like != nil {
		err = errors.Join(file.Chown(int(like.Uid), int(like.Gid)), file.Chmod(os.FileMode(like.Mode).Perm()))
	}
	if err == nil {
		_, err = file.Write(o.Data)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = unix.Unlinkat(folder, name, 0)
	}
	return err
}

// overwrite first writes what goes past the old end, so that a full disk shows before any old byte is lost.
func (o *operation) overwrite(file *os.File, oldSize int64) error {
	size := int64(len(o.Data))
	shared := min(size, oldSize)
	if _, err := file.WriteAt(o.Data[shared:], shared); err != nil {
		return errors.Join(err, file.Truncate(oldSize))
	}
	if _, err := file.WriteAt(o.Data[:shared], 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(size), file.Close())
}
