package folder

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
)

// tree is what an area held at the last look. Its listings are sorted by name, and are replaced but never changed.
type tree struct {
	listings map[string][]checkpoint.Named
	// stamps has each directory's own from when all its names were read. While it stays, so do they.
	stamps  map[string]checkpoint.Stamp
	used    usage
	notable map[string]bool // the directories that have a gap or a repository
	summary *summary        // of those, or nil if one has changed
}

type summary struct {
	repositories []string
	omitted      []Omitted
}

// Omitted is a file or a tree whose content is not kept.
type Omitted struct {
	Path string
	checkpoint.State
}

func newTree() *tree {
	return &tree{
		listings: map[string][]checkpoint.Named{}, stamps: map[string]checkpoint.Stamp{}, notable: map[string]bool{},
	}
}

func (t *tree) has(dir string) bool {
	_, found := t.listings[dir]
	return found
}

func (t *tree) set(dir string, entries []checkpoint.Named, stamp checkpoint.Stamp) {
	t.remove(dir)
	t.listings[dir], t.stamps[dir] = entries, stamp
	t.used = t.used.plus(usageOf(dir, entries))
	if slices.ContainsFunc(entries, func(e checkpoint.Named) bool { return e.Gap != 0 || e.Name == gitName }) {
		t.notable[dir], t.summary = true, nil
	}
}

func (t *tree) remove(dir string) {
	t.used = t.used.minus(usageOf(dir, t.listings[dir]))
	delete(t.listings, dir)
	delete(t.stamps, dir)
	if t.notable[dir] {
		delete(t.notable, dir)
		t.summary = nil
	}
}

func (t *tree) hasGap(gap checkpoint.Gap) bool {
	for dir := range t.notable {
		if slices.ContainsFunc(t.listings[dir], func(e checkpoint.Named) bool { return e.Gap == gap }) {
			return true
		}
	}
	return false
}

func (t *tree) summarise(a area) *summary {
	if t == nil {
		return &summary{}
	}
	if t.summary != nil {
		return t.summary
	}
	t.summary = &summary{}
	for dir := range t.notable {
		path := a.path(dir)
		for _, entry := range t.listings[dir] {
			if entry.Name == gitName && dir != header {
				t.summary.repositories = append(t.summary.repositories, path)
			}
			if entry.Gap != 0 {
				t.summary.omitted = append(t.summary.omitted, Omitted{filepath.Join(path, entry.Name), plain(entry.State)})
			}
		}
	}
	slices.Sort(t.summary.repositories)
	slices.SortFunc(t.summary.omitted, func(a, b Omitted) int { return strings.Compare(a.Path, b.Path) })
	return t.summary
}

// Repositories gives the folders that had a .git of any kind at the last look. The caller must not change them.
func (f *Folder) Repositories() []string { return f.known.summarise(f.area).repositories }

// Omitted gives those of the last look, by path. It does not have repositories' own folders. One of the kind
// [checkpoint.Folder] was covered once, and has since become unreadable or too full to follow its new entries.
// The caller must not change them.
func (f *Folder) Omitted() []Omitted { return f.known.summarise(f.area).omitted }

func search(entries []checkpoint.Named, name string) (index int, found bool) {
	return slices.BinarySearchFunc(entries, name, func(e checkpoint.Named, name string) int {
		return strings.Compare(e.Name, name)
	})
}

func stateIn(entries []checkpoint.Named, name string) checkpoint.State {
	if i, found := search(entries, name); found {
		return entries[i].State
	}
	return checkpoint.State{}
}
