package folder

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
)

// tree is what an area held at the last look. Its listings are replaced, but never changed.
type tree struct {
	listings map[string]listing
	used     usage
	notable  map[string]bool // the directories that have a gap or a repository
	summary  *summary        // of those, or nil if one has changed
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

func newTree() *tree { return &tree{listings: map[string]listing{}, notable: map[string]bool{}} }

// set removes a directory if its listing is nil.
func (t *tree) set(dir string, next listing) {
	t.used = t.used.minus(usageOf(dir, t.listings[dir])).plus(usageOf(dir, next))
	t.listings[dir] = next
	if next == nil {
		delete(t.listings, dir)
	}
	if slices.ContainsFunc(next, func(e checkpoint.Named) bool { return e.Gap != 0 || e.Name == gitName }) {
		t.notable[dir], t.summary = true, nil
	} else if t.notable[dir] {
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
