package folder

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// draft is a tree with the changes of a look that has not ended.
type draft struct {
	base    *tree
	changes map[string]*change
	entries int // as [usage] counts them
}

// change is a directory's new listing, which is nil if it has gone.
type change struct {
	listing
	history
}

// history is what a listing does not tell of its changes. The times are Unix nanoseconds.
type history struct {
	unfollowed bool  // what is new in the listing may have been there all along
	touched    int64 // the directory's own time, after it was read
	arrived    int64 // when it or one above it came to its path, if that was since the last look
}

func newDraft(base *tree) *draft {
	return &draft{base: base, changes: map[string]*change{}, entries: base.used.entries}
}

func (d *draft) listing(dir string) listing {
	if c := d.changes[dir]; c != nil {
		return c.listing
	}
	return d.base.listings[dir]
}

func (d *draft) put(dir string, next listing, why history) {
	d.entries += (len(next.entries()) - len(d.listing(dir).entries())) * weight(dir)
	if earlier := d.changes[dir]; earlier != nil {
		why.unfollowed = why.unfollowed || earlier.unfollowed
		why.arrived = max(why.arrived, earlier.arrived)
	}
	d.changes[dir] = &change{next, why}
}

// classify says how far the folder of that name is looked into.
func (d *draft) classify(dir, name string, kind checkpoint.Kind, gap checkpoint.Gap) {
	entry := d.listing(dir).find(name)
	if entry == nil || entry.Kind == kind && entry.Gap == gap {
		return
	}
	if d.changes[dir] == nil {
		d.put(dir, slices.Clone(d.listing(dir)), history{})
		entry = d.listing(dir).find(name)
	}
	entry.Kind, entry.Gap = kind, gap
}

// below calls a function with a directory and all that are under it, the deepest first.
func (d *draft) below(dir string, each func(dir string)) {
	for _, name := range d.listing(dir).folders() {
		d.below(join(dir, name), each)
	}
	each(dir)
}

func (d *draft) used() usage {
	used := d.base.used
	for dir, c := range d.changes {
		used = used.minus(usageOf(dir, d.base.listings[dir])).plus(usageOf(dir, c.listing))
	}
	return used
}

func (d *draft) deltas(a area) []checkpoint.Delta {
	var deltas []checkpoint.Delta
	for dir, c := range d.changes {
		path := a.path(dir)
		for name, pair := range differing(d.base.listings[dir].entries(), c.entries()) {
			before, after := plain(pair.before), plain(pair.after)
			if before.Same(after) || before.Kind == checkpoint.Absent && c.unfollowed {
				continue
			}
			at := after.Stamp.Touched
			if after.Kind == checkpoint.Absent {
				at = c.touched
			}
			deltas = append(deltas, checkpoint.Delta{
				Path: filepath.Join(path, name), Before: before, After: after, At: time.Unix(0, max(at, c.arrived)),
			})
		}
	}
	slices.SortFunc(deltas, func(a, b checkpoint.Delta) int { return strings.Compare(a.Path, b.Path) })
	return deltas
}

type pair struct{ before, after checkpoint.State }

// differing gives the names whose entries are not identical in two listings.
func differing(old, next []checkpoint.Named) iter.Seq2[string, pair] {
	return func(yield func(string, pair) bool) {
		for len(old)+len(next) > 0 {
			var name string
			var p pair
			switch {
			case len(next) == 0 || len(old) > 0 && old[0].Name < next[0].Name:
				name, p.before, old = old[0].Name, old[0].State, old[1:]
			case len(old) == 0 || next[0].Name < old[0].Name:
				name, p.after, next = next[0].Name, next[0].State, next[1:]
			default:
				name, p = old[0].Name, pair{old[0].State, next[0].State}
				old, next = old[1:], next[1:]
			}
			if p.before != p.after && !yield(name, p) {
				return
			}
		}
	}
}
