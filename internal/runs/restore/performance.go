package restore

import (
	"context"

	"github.com/remit/remit/internal/checkpoint"
)

// performance is the hands that change the folders. Each change finds its folder anew from the root, so that a link
// which has been put on the way since is never followed.
type performance struct {
	store *checkpoint.Store
	draft string // the temporary name, which one file at a time has
}

func (p performance) swap(ctx context.Context, n *node) error {
	folder, err := enter(n.parent)
	if err != nil {
		return err
	}
	defer folder.close()
	if n.now.IsRead() && !p.store.Has(ctx, n.now.Content) {
		return wouldLose(checkpoint.State{Gap: checkpoint.NoRoom})
	}
	switch {
	case n.source != nil:
		return move(n, folder)
	case n.goal.Kind != checkpoint.Absent:
		return p.write(ctx, n, folder)
	}
	if err := check(n, folder); err != nil {
		return err
	}
	return remove(n, folder)
}

// enter opens a folder in which something is to change.
func enter(n *node) (dir, error) {
	if n.opened && n.now.Mode&ownersAccess != ownersAccess {
		opened := n.now
		opened.Mode |= ownersAccess
		if err := chmod(n, opened); err != nil {
			return dir{}, err
		}
	}
	return openDir(n.path)
}

// check reads the path again, through the descriptor by which it is about to be changed.
func check(n *node, folder dir) error {
	now, err := folder.read(n.name())
	if err == nil && (!now.Same(n.now) || now.IsFolder() && now.Stamp.Inode != n.now.Stamp.Inode) {
		return errChanged
	}
	return err
}

func remove(n *node, folder dir) error {
	if err := folder.remove(n.name(), n.now.IsFolder()); err != nil {
		return err
	}
	n.now = checkpoint.State{}
	return nil
}

func (p performance) write(ctx context.Context, n *node, folder dir) error {
	err := p.makeDraft(ctx, n, folder)
	made := folder.stat(p.draft)
	made.Content = n.goal.Content
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = place(n, folder, folder, p.draft)
	}
	if err != nil {
		folder.discard(p.draft)
		return err
	}
	n.now = made
	if !made.IsFolder() {
		n.goal = made // the file system may not have every mode
	}
	return nil
}

func (p performance) makeDraft(ctx context.Context, n *node, folder dir) error {
	like := n.goal
	if n.edit != nil && n.now.Kind == like.Kind && sameOwner(n.edit.Before, n.edit.After) {
		like.UID, like.GID = n.now.UID, n.now.GID // whoever has given it away since, it was not the run
	}
	if like.IsFolder() {
		like.Mode |= ownersAccess
		return folder.makeFolder(p.draft, like)
	}
	content, err := p.store.Content(ctx, like.Content)
	if err != nil {
		return err
	}
	if like.Kind == checkpoint.Link {
		return folder.makeLink(p.draft, like, string(content))
	}
	successorOf := ""
	if n.now.Kind == checkpoint.File {
		successorOf = n.name()
	}
	return folder.makeFile(p.draft, like, content, successorOf)
}

func sameOwner(a, b checkpoint.State) bool { return a.UID == b.UID && a.GID == b.GID }

func move(n *node, folder dir) error {
	source := n.source
	from, err := enter(source.parent)
	if err != nil {
		return err
	}
	defer from.close()
	if err := check(source, from); err != nil {
		return err
	}
	if err := place(n, folder, from, source.name()); err != nil {
		return err
	}
	n.now, source.now = source.now, checkpoint.State{}
	n.restamp(folder)
	return nil
}

// place renames something to the node's path. Only between a folder and anything else does that take two steps.
func place(n *node, folder, from dir, name string) error {
	if err := check(n, folder); err != nil {
		return err
	}
	if n.now.Kind != checkpoint.Absent && n.now.IsFolder() != n.goal.IsFolder() {
		if err := remove(n, folder); err != nil {
			return err
		}
	}
	if n.now.Kind == checkpoint.Absent {
		return from.renameNew(name, folder, n.name())
	}
	return from.renameOver(name, folder, n.name())
}

func (performance) setMode(n *node) error { return chmod(n, n.goal) }

func chmod(n *node, like checkpoint.State) error {
	folder, err := openDirOf(n.path)
	if err != nil {
		return err
	}
	defer folder.close()
	if err := folder.chmod(n.name(), n.now, like.Mode); err != nil {
		return err
	}
	n.now.Mode = like.Mode
	n.restamp(folder)
	return nil
}

// restamp notes the inode's new time, by which a file that was not read is known.
func (n *node) restamp(folder dir) {
	if now := folder.stat(n.name()); now.SameFile(n.now) {
		n.now.Stamp = now.Stamp
	}
}
