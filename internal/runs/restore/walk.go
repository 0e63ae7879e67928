package restore

import (
	"context"

	"github.com/remit/remit/internal/checkpoint"
)

type progress uint8

const (
	waiting progress = iota
	working
	done
	failed
)

// hands make one change to one path, and set its present state. A rehearsal's only say whether they could.
type hands interface {
	// swap puts the goal in the place of what is there. A new folder has its owner's access.
	swap(ctx context.Context, n *node) error
	setMode(n *node) error
}

// walk puts the changes in an order in which each can be made. The plan is the same walk with other hands.
type walk struct{ hands hands }

func (w walk) tree(ctx context.Context, root *node) error {
	for n := range root.all() {
		n.now, n.progress = n.found, waiting
	}
	for n := range root.all() {
		_ = w.reach(ctx, n) // it is the node's problem
	}
	w.setModes(ctx, root)
	return ctx.Err()
}

// reach brings a path to its goal, but for its mode, and first all that this depends on.
func (w walk) reach(ctx context.Context, n *node) error {
	switch n.progress {
	case working:
		return errCircle
	case failed:
		return n.problem
	case done:
		return nil
	}
	n.progress = working
	if err := w.change(ctx, n); err != nil {
		n.fail(err)
		return err
	}
	n.progress = done
	return nil
}

func (n *node) fail(err error) {
	n.progress, n.problem, n.goal = failed, err, n.rest()
	if n.now.Kind == checkpoint.Absent {
		n.goal = n.now
	}
	if source := n.source; source != nil && source.now.Kind != checkpoint.Absent {
		n.source, source.dest = nil, nil
		source.fail(err)
		for below := range n.all() {
			if below.progress == waiting && below.seenAt != below.path { // it was judged as if it had come along
				below.fail(err)
			}
		}
	}
}

func (w walk) change(ctx context.Context, n *node) error {
	if n.parent == nil {
		return nil
	}
	if n.parent.goal.IsFolder() {
		_ = w.reach(ctx, n.parent) // whether it is there is checked below
	}
	if n.dest != nil {
		if err := w.reach(ctx, n.dest); err != nil {
			return err
		}
	}
	if n.source == nil && n.needsOnlyMode() {
		return nil
	}
	if err := w.needFolder(ctx, n.parent); err != nil {
		return err
	}
	if n.source != nil {
		w.moveOutOf(ctx, n.source)
	}
	if n.now.IsFolder() {
		for _, kid := range n.kids {
			_ = w.reach(ctx, kid) // one that stays keeps the folder
		}
	}
	// Either end of a move may have been given up meanwhile, as part of a circle.
	if n.progress == failed || n.source != nil && n.source.progress == failed {
		return errCircle
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return w.hands.swap(ctx, n)
}

// needsOnlyMode is also true if it needs nothing. A file that can be written anew is, since it may have other names.
func (n *node) needsOnlyMode() bool {
	return n.inPlace || n.now.IsFolder() && n.goal.IsFolder() || n.now.Same(n.goal)
}

// needFolder makes one that is missing, even if its removal was not the run's alone, or not the run's at all.
func (w walk) needFolder(ctx context.Context, n *node) error {
	switch {
	case n.now.IsFolder():
		return nil
	case n.progress == failed:
		return n.problem
	case n.progress == working:
		return errCircle
	case n.found.Kind != checkpoint.Absent || n.goal.Kind != checkpoint.Absent:
		return errNoFolder
	}
	like := checkpoint.State{Mode: ownersAccess}
	for below := range n.all() {
		if below.goal.Kind != checkpoint.Absent {
			like.UID, like.GID = below.goal.UID, below.goal.GID
			break
		}
	}
	if n.edit != nil && n.edit.Before.IsFolder() {
		like = n.edit.Before
		if !isOpaque(like) {
			n.problem = nil
		}
	}
	n.goal = checkpoint.State{Kind: checkpoint.Folder, Mode: like.Mode, UID: like.UID, GID: like.GID}
	n.progress = waiting
	return w.reach(ctx, n)
}

// moveOutOf first takes back what was moved into a folder that is itself moved back.
func (w walk) moveOutOf(ctx context.Context, folder *node) {
	for n := range folder.all() {
		if n != folder && n.dest != nil {
			_ = w.reach(ctx, n.dest) // it is that node's problem
		}
	}
}

// setModes comes last, and does each folder after what it holds, because a mode may shut it.
func (w walk) setModes(ctx context.Context, n *node) {
	for _, kid := range n.kids {
		w.setModes(ctx, kid)
	}
	if n.now.Kind == checkpoint.Absent || n.now.Mode == n.goal.Mode || ctx.Err() != nil {
		return
	}
	if err := w.hands.setMode(n); err != nil {
		n.problem, n.goal = err, n.now
	}
}
