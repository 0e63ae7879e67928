// Package layout tests that the folders of the module use each other in one direction only.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "github.com/remit/remit/"

// topFolder gives the public package, or the folder just below internal/, in which a package lies.
func topFolder(pkg string) string {
	rest, internal := strings.CutPrefix(pkg, "internal/")
	top, _, _ := strings.Cut(rest, "/")
	if internal {
		return "internal/" + top
	}
	return top
}

// uses gives, for each top folder, the others that it imports on any system, each with a file that does.
func uses(t *testing.T, tree fs.FS) map[string]map[string]string {
	t.Helper()
	used := map[string]map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := topFolder(path.Dir(name))
		if used[from] == nil {
			used[from] = map[string]string{}
		}
		for _, spec := range file.Imports {
			pkg, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if own && topFolder(pkg) != from {
				used[from][topFolder(pkg)] = name
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return used
}

// cycle gives the imports by which a folder comes to use itself, or nil.
func cycle(used map[string]map[string]string) []string {
	for _, start := range slices.Sorted(maps.Keys(used)) {
		ways := map[string][]string{}
		for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
			from := queue[0]
			for _, to := range slices.Sorted(maps.Keys(used[from])) {
				if ways[to] == nil {
					ways[to] = append(slices.Clone(ways[from]), used[from][to]+" uses "+to)
					queue = append(queue, to)
				}
			}
		}
		if ways[start] != nil {
			return ways[start]
		}
	}
	return nil
}

func TestNoFolderUsesOneThatUsesIt(t *testing.T) {
	used := uses(t, os.DirFS("../.."))
	if used["cmd"]["internal/cli"] == "" {
		t.Fatal("the module's imports were not found")
	}
	if way := cycle(used); way != nil {
		t.Errorf("these folders use each other:\n%s", strings.Join(way, "\n"))
	}
}

func TestWhatCountsAsACycle(t *testing.T) {
	for _, c := range []struct {
		imports map[string]string
		length  int
	}{
		{map[string]string{"internal/a/x/f.go": "internal/b", "internal/b/f.go": "internal/a/y"}, 2},
		{map[string]string{"internal/a/x/f.go": "gate", "gate/f.go": "internal/b", "internal/b/f.go": "internal/a"}, 3},
		{map[string]string{"internal/a/x/f.go": "internal/a", "internal/a/f.go": "internal/a/y"}, 0},
		{map[string]string{"internal/a/x/f_test.go": "internal/b", "internal/b/f.go": "internal/a"}, 0},
		{map[string]string{"internal/a/f.go": "a", "internal/b/f.go": "internal/a"}, 0},
	} {
		tree := fstest.MapFS{}
		for name, pkg := range c.imports {
			tree[name] = &fstest.MapFile{Data: []byte(`package p; import "` + module + pkg + `"`)}
		}
		if way := cycle(uses(t, tree)); len(way) != c.length {
			t.Errorf("%v: got %q", c.imports, way)
		}
	}
}
