package folder

import (
	"context"
	"os"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// TouchedIn reports whether anything in a tree that was left out was last touched at such a time. It reads no file,
// follows no link, and is not sure if it met its limit first.
func TouchedIn(ctx context.Context, tree string, at func(time.Time) bool) (touched, sure bool) {
	return (&touchSearch{at: at}).from(ctx, tree)
}

// TouchedBelow is [TouchedIn], but passes over a rename of the tree itself or a change of its mode.
func TouchedBelow(ctx context.Context, tree string, at func(time.Time) bool) (touched, sure bool) {
	return (&touchSearch{at: at, below: true}).from(ctx, tree)
}

type touchSearch struct {
	at    func(time.Time) bool
	below bool
	left  int
	sure  bool
}

func (t *touchSearch) from(ctx context.Context, tree string) (touched, sure bool) {
	t.left, t.sure = standardLimits.area.entries, true
	dir, err := checkpoint.OpenDir(tree)
	touched = t.in(ctx, dir, err, 0)
	return touched, touched || t.sure
}

func (t *touchSearch) matches(state checkpoint.State) bool {
	return state.Stamp.Touched != 0 && t.at(time.Unix(0, state.Stamp.Touched))
}

// in takes the outcome of opening a directory, and closes it.
func (t *touchSearch) in(ctx context.Context, dir *os.File, err error, depth int) bool {
	if err != nil {
		t.sure = t.sure && checkpoint.IsAbsent(err)
		return false
	}
	defer dir.Close()
	if volumeKindOf(dir) == synthetic {
		return false
	}
	own := checkpoint.StatAt(dir, ".")
	if t.below && depth == 0 {
		own.Stamp.Touched = own.Stamp.Modified // only a change of its entries sets this one
	}
	if t.matches(own) {
		return true
	}
	names, err := readNames(dir, t.left)
	if err != nil || depth > maxDepth {
		t.sure = false
		return false
	}
	t.left -= len(names)
	for _, name := range names {
		if ctx.Err() != nil {
			t.sure = false
			return false
		}
		state := checkpoint.StatAt(dir, name)
		t.sure = t.sure && state.Gap != checkpoint.Unreadable
		if t.matches(state) {
			return true
		}
		if state.Kind == checkpoint.Folder {
			inner, err := checkpoint.OpenDirAt(dir, name)
			if t.in(ctx, inner, err, depth+1) {
				return true
			}
		}
	}
	return false
}
