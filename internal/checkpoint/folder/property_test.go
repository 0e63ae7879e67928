//go:build unix

package folder

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/randomtree"
)

func init() {
	// The command line is parsed later, and wins.
	_, _ = flag.Set("rapid.seed", "20260906"), flag.Set("rapid.checks", "60")
}

type difference struct{ before, after randomtree.Entry }

func TestEveryWayOfLookingAgreesWithAPlainComparison(t *testing.T) {
	t.Parallel()
	dir := testenv.Root(t)
	observers := map[string]*observer{}
	for _, way := range ways {
		observers[way] = newObserver(t, way)
	}
	rapid.Check(t, func(t *rapid.T) {
		root, err := os.MkdirTemp(dir, "")
		must(t, err)
		randomtree.Fill(t, root)
		for _, o := range observers {
			o.area.Dir = root
			o.open()
			if first := o.deltas(t); first != nil {
				t.Fatalf("the first look gave %v", first)
			}
		}
		for range 4 {
			before := randomtree.Read(t, root)
			randomtree.Change(t, root)
			want := differences(before, randomtree.Read(t, root))
			for _, way := range ways {
				o := observers[way]
				deltas := o.deltas(t)
				got := map[string]difference{}
				for _, delta := range deltas {
					got[delta.Path[len(root)+1:]] = difference{o.entry(t, delta.Before), o.entry(t, delta.After)}
				}
				byPath := func(a, b checkpoint.Delta) int { return strings.Compare(a.Path, b.Path) }
				if !maps.Equal(got, want) || len(deltas) != len(want) || !slices.IsSortedFunc(deltas, byPath) {
					t.Fatalf("%s:\n got %.40q\nwant %.40q", way, got, want)
				}
			}
		}
	})
}

func differences(before, after map[string]randomtree.Entry) map[string]difference {
	all := map[string]difference{}
	for _, tree := range []map[string]randomtree.Entry{before, after} {
		for path := range tree {
			if before[path] != after[path] {
				all[path] = difference{before[path], after[path]}
			}
		}
	}
	return all
}

// entry takes the content from the store.
func (o *observer) entry(t *rapid.T, state checkpoint.State) randomtree.Entry {
	entry := randomtree.Entry{Mode: state.Mode}
	switch state.Kind {
	case checkpoint.Absent:
		return entry
	case checkpoint.Folder:
		entry.Mode |= fs.ModeDir
		return entry
	case checkpoint.Link:
		entry.Mode |= fs.ModeSymlink
	}
	if state.Stamp.Touched <= 0 {
		t.Fatalf("a delta has the stamp %v", state.Stamp)
	}
	content, err := o.store.Content(t.Context(), state.Content)
	must(t, err)
	entry.Content = string(content)
	return entry
}
