package bridge

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

func (o *operation) mkdir(ctx context.Context, n *node) error {
	switch {
	case n.kind == unix.S_IFDIR:
		return nil
	case !n.absent():
		return unix.EEXIST
	}
	return o.makeFolders(ctx, n)
}

// needFolderOf sees to it that the host has the folder for a node. One that only the sandbox has so far is always made.
func (o *operation) needFolderOf(ctx context.Context, n *node, mayMake bool) error {
	switch {
	case n.folder() != none:
		return nil
	case n.graft || (n.parent.absent() && !mayMake):
		return unix.ENOENT
	}
	return o.makeFolders(ctx, n.parent)
}

// makeFolders makes a folder and those above it, or none if one of them is refused.
func (o *operation) makeFolders(ctx context.Context, last *node) error {
	var lacking []*node
	for n := last; n.fd == none; n = n.parent {
		if err := o.mayChange(ctx, n); err != nil {
			return err
		}
		lacking = append(lacking, n)
		if n.graft {
			break
		}
	}
	for _, n := range slices.Backward(lacking) {
		if n.folder() == none {
			return unix.ENOENT
		}
		err := unix.Mkdirat(n.folder(), n.name, 0o777)
		if err != nil && !errors.Is(err, unix.EEXIST) {
			return err
		}
		n.fd, err = o.open(n.folder(), n.name, unix.O_DIRECTORY)
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *operation) remove(ctx context.Context, n *node) error {
	if err := o.mayMove(ctx, n); err != nil {
		return err
	}
	switch {
	case n.absent():
		return unix.ENOENT
	case n.kind != unix.S_IFDIR:
		return unix.Unlinkat(n.folder(), n.name, 0)
	case !o.Recursive:
		return unix.Unlinkat(n.folder(), n.name, unix.AT_REMOVEDIR)
	}
	parent, err := os.OpenRoot(n.parent.pinned())
	if err != nil {
		return err
	}
	defer parent.Close()
	return parent.RemoveAll(n.name)
}

func (o *operation) rename(ctx context.Context, from *node) error {
	to, err := o.resolve(o.To, false)
	if err != nil {
		return err
	}
	for _, n := range []*node{from, to} {
		if err := o.mayMove(ctx, n); err != nil {
			return err
		}
		if err := soleName(n); err != nil {
			return err
		}
	}
	if from.absent() {
		return unix.ENOENT
	}
	if from.kind == unix.S_IFSOCK && entersPrivate(from, to) {
		return refusal(unix.EPERM, from.path, whySocket)
	}
	if from.kind == unix.S_IFDIR {
		if err := mayPlantTree(ctx, from, to); err != nil {
			return err
		}
	}
	if err := o.needFolderOf(ctx, to, true); err != nil {
		return err
	}
	return unix.Renameat(from.folder(), from.name, to.folder(), to.name)
}

const whySocket = "is a socket, which must stay out of the session's own folders"

// entersPrivate is true of a move to where the sandbox trusts that no service of the host listens.
func entersPrivate(from, to *node) bool {
	return to.mount.Kind == input.MountPrivate && from.mount.Kind != input.MountPrivate
}

// mayPlantTree judges the new name of each file in a folder that is to be renamed.
func mayPlantTree(ctx context.Context, from, to *node) error {
	tree, err := os.OpenRoot(from.pinned())
	if err != nil {
		return err
	}
	defer tree.Close()
	seen := 0
	return fs.WalkDir(tree.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil:
			return err
		case seen > maxEntries:
			return tooMany(from)
		case entry.Type() == fs.ModeSocket && entersPrivate(from, to):
			return refusal(unix.EPERM, path.Join(from.path, name), whySocket)
		}
		return mayPlant(ctx, to.mount, path.Join(to.path, name))
	})
}
