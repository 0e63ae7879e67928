package folder

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
)

// listing is a directory's entries by name, as they are stored. Before them comes one with no name, for its stamp.
// A nil one is for a directory that is not covered.
type listing []checkpoint.Named

func newListing(stamp checkpoint.Stamp, entries []checkpoint.Named) listing {
	return slices.Concat(listing{{State: checkpoint.State{Kind: checkpoint.Folder, Stamp: stamp}}}, entries)
}

func (l listing) entries() []checkpoint.Named { return l[min(1, len(l)):] }

// stamp is the directory's own from when all its names were read, or zero. While it stays, so do they.
func (l listing) stamp() checkpoint.Stamp {
	if l == nil {
		return checkpoint.Stamp{}
	}
	return l[0].Stamp
}

// find gives nil if there is no such entry.
func (l listing) find(name string) *checkpoint.Named {
	entries := l.entries()
	i, found := slices.BinarySearchFunc(entries, name, func(e checkpoint.Named, name string) int {
		return strings.Compare(e.Name, name)
	})
	if !found {
		return nil
	}
	return &entries[i]
}

func (l listing) state(name string) checkpoint.State {
	if entry := l.find(name); entry != nil {
		return entry.State
	}
	return checkpoint.State{}
}

func (l listing) names() []string {
	names := make([]string, len(l.entries()))
	for i := range names {
		names[i] = l[i+1].Name
	}
	return names
}

// folders gives the names of those that are looked into.
func (l listing) folders() (names []string) {
	for _, entry := range l.entries() {
		if entry.Kind == checkpoint.Folder {
			names = append(names, entry.Name)
		}
	}
	return names
}
