package restore

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// judge gives each node its goal, or the problem by which it is left.
type judge struct {
	store     *checkpoint.Store
	began     time.Time // when the run did
	uncertain bool      // another's possible work is restored too
}

func (j judge) tree(ctx context.Context, root *node) error {
	if err := root.lookBelow(ctx); err != nil {
		return err
	}
	for n := range root.all() {
		j.compare(n)
	}
	for _, dest := range j.pair(ctx, root) {
		j.carryAlong(dest.source)
		if err := j.lookThrough(ctx, dest); err != nil {
			return err
		}
	}
	if !j.uncertain {
		j.spareStrays(root)
	}
	for n := range root.all() {
		j.aim(ctx, n)
	}
	return ctx.Err()
}

// was gives what the path held before this undo touched it.
func (n *node) was() checkpoint.State {
	if n.begun != nil && n.found.Same(n.begun.After) {
		return n.begun.Before
	}
	return n.found
}

// rest gives the state in which a path is left if it is not restored.
func (n *node) rest() checkpoint.State {
	if isOpened(n.found, n.was()) {
		return n.was()
	}
	return n.found
}

// compare says whether a path is as it was before the run, as the run left it, or neither.
func (j judge) compare(n *node) {
	if above := n.parent; above != nil && n.hidden == nil {
		n.hidden = above.hidden
		if above.found.Kind == checkpoint.Link && !above.free && !above.back {
			n.hidden = errLinkAbove
		}
	}
	n.back, n.free, n.problem = false, false, nil
	halfWay := n.was().Kind != n.found.Kind
	switch {
	case n.edit == nil:
	case n.hidden != nil:
		n.problem = n.hidden
	case n.isBack(), !n.isAsLeft() && n.first != nil && n.found.Same(n.first.Before):
		n.back = true
	case !n.isAsLeft():
		n.problem = errChanged
	case isGitsOwn(n.path):
		n.problem = errGitsOwn
	case j.uncertain, halfWay, len(n.edit.Also) == 0 && !n.edit.Unsure:
		n.free = true
	case n.edit.Unsure:
		n.problem = errUnsure
	default:
		n.problem = errShared
	}
	if n.first != nil && (n.free || n.back && !n.found.Same(n.first.Before)) {
		n.problem = errBetween
	}
}

func (n *node) isBack() bool {
	before, after := n.edit.Before, n.edit.After
	if !isOpaque(before) && n.found.Same(before) {
		return true
	}
	// What was not read is known again by its inode, unless the run changed it in place.
	inPlace := after.Mode == before.Mode && after.Stamp.Inode == before.Stamp.Inode
	return !before.IsRead() && !inPlace && n.holds(before) && n.found.Mode == before.Mode
}

// isAsLeft allows for an earlier move of a file that is too large to be displaced in any case.
func (n *node) isAsLeft() bool {
	was, after := n.was(), n.edit.After
	return was.Same(after) || after.Gap == checkpoint.TooLarge && was.SameFile(after) && was.Mode == after.Mode
}

// isGitsOwn is true for an index or a reference, which only a file tool's edit can name.
func isGitsOwn(path string) bool {
	_, inside, _ := strings.Cut(filepath.ToSlash(path), "/.git/")
	return inside == "index" || inside == "HEAD" || inside == "packed-refs" || strings.HasPrefix(inside, "refs/")
}

// canMake reports whether the store has all that it takes to make a state anew.
func (j judge) canMake(ctx context.Context, state checkpoint.State) bool {
	if state.Kind == checkpoint.Absent || state.IsFolder() {
		return !isOpaque(state)
	}
	return state.IsRead() && j.store.Has(ctx, state.Content)
}

func (j judge) aim(ctx context.Context, n *node) {
	n.goal = n.rest()
	switch {
	case n.back:
		n.goal = n.found
	case !n.free:
	case n.source != nil, j.canMake(ctx, n.edit.Before):
		n.goal = n.edit.Before
		if n.found.IsRead() || n.source != nil || n.dest != nil || !n.found.SameFile(n.goal) {
			return
		}
		n.goal, n.inPlace = withMode(n.found, n.edit.Before), true // the run made it unreadable
	case n.dest != nil:
		n.goal, n.problem = checkpoint.State{}, notKept(n.edit.Before)
	case n.holds(n.edit.Before) && n.found.Mode != n.edit.Before.Mode:
		n.goal, n.inPlace = withMode(n.found, n.edit.Before), true
	default:
		n.problem = notKept(n.edit.Before)
	}
}

func withMode(state, like checkpoint.State) checkpoint.State {
	state.Mode = like.Mode
	return state
}
