package folder

import (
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

// change is a directory's new listing.
type change struct {
	entries []checkpoint.Named
	gone    bool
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

func (d *draft) listing(dir string) (entries []checkpoint.Named, found bool) {
	if c := d.changes[dir]; c != nil {
		return c.entries, !c.gone
	}
	entries, found = d.base.listings[dir]
	return entries, found
}

func (d *draft) put(dir string, next *change) {
	old, _ := d.listing(dir)
	d.entries += (len(next.entries) - len(old)) * weight(dir)
	if earlier := d.changes[dir]; earlier != nil {
		next.unfollowed = next.unfollowed || earlier.unfollowed
		next.arrived = max(next.arrived, earlier.arrived)
	}
	d.changes[dir] = next
}

// classify says how far the folder of that name is looked into.
func (d *draft) classify(dir, name string, kind checkpoint.Kind, gap checkpoint.Gap) {
	entries, _ := d.listing(dir)
	i, found := search(entries, name)
	if !found || entries[i].Kind == kind && entries[i].Gap == gap {
		return
	}
	if d.changes[dir] == nil {
		entries = slices.Clone(entries)
		d.put(dir, &change{entries: entries})
	}
	entries[i].Kind, entries[i].Gap = kind, gap
}

// below calls a function with a directory and all that are under it, the deepest first.
func (d *draft) below(dir string, each func(dir string)) {
	entries, _ := d.listing(dir)
	for _, entry := range entries {
		if entry.Kind == checkpoint.Folder {
			d.below(join(dir, entry.Name), each)
		}
	}
	each(dir)
}

func (d *draft) used() usage {
	used := d.base.used
	for dir, c := range d.changes {
		used = used.minus(usageOf(dir, d.base.listings[dir])).plus(usageOf(dir, c.entries))
	}
	return used
}

func (d *draft) deltas(a area) []checkpoint.Delta {
	var deltas []checkpoint.Delta
	for dir, c := range d.changes {
		path, old := a.path(dir), d.base.listings[dir]
		add := func(name string, before, after checkpoint.State, at int64) {
			deltas = append(deltas, checkpoint.Delta{
				Path: filepath.Join(path, name), Before: before, After: after, At: time.Unix(0, max(at, c.arrived)),
			})
		}
		for _, entry := range old {
			if _, stays := search(c.entries, entry.Name); !stays {
				add(entry.Name, plain(entry.State), checkpoint.State{}, c.touched)
			}
		}
		for _, entry := range c.entries {
			before, after := plain(stateIn(old, entry.Name)), plain(entry.State)
			isLate := before.Kind == checkpoint.Absent && c.unfollowed
			if !isLate && !before.Same(after) {
				add(entry.Name, before, after, after.Stamp.Touched)
			}
		}
	}
	slices.SortFunc(deltas, func(a, b checkpoint.Delta) int { return strings.Compare(a.Path, b.Path) })
	return deltas
}
