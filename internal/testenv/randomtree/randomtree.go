// Package randomtree makes random trees of files, and random changes to them, for property tests.
package randomtree

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/hostpath"
)

// Entry is what a path holds.
type Entry struct {
	Mode    fs.FileMode // with the type
	Content string      // or a link's target
}

// T is a test, of either package.
type T interface {
	Helper()
	Fatal(...any)
}

// Read gives all that lies in a folder, by the path from it. It is too plain to share a fault with what is tested.
func Read(t T, root string) map[string]Entry {
	t.Helper()
	tree := map[string]Entry{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == root {
			return err
		}
		entry := Entry{Mode: info.Mode()}
		switch info.Mode().Type() {
		case 0:
			var content []byte
			content, err = os.ReadFile(path)
			entry.Content = string(content)
		case fs.ModeSymlink:
			entry.Content, err = os.Readlink(path)
		}
		tree[path[len(root)+1:]] = entry
		return err
	}))
	return tree
}

// Fill adds files, folders and links to a folder.
func Fill(t *rapid.T, root string) {
	for range rapid.IntRange(0, 25).Draw(t, "entries") {
		editor{t, root}.add()
	}
}

// Change does several things in a folder. It follows no link, and leaves all of it open to its owner.
func Change(t *rapid.T, root string) {
	e := editor{t, root}
	changes := []func(){e.add, e.remove, e.rename, e.replace, e.exchange, e.rewrite, e.disguise, e.touch, e.chmod}
	for range rapid.IntRange(1, 8).Draw(t, "changes") {
		changes[rapid.IntRange(0, len(changes)-1).Draw(t, "change")]()
	}
}

// The names are few, so that changes meet.
var names = func() []string {
	all := []string{
		"a", "b", "c", "a.b", "src", ".env", ".gitignore", "node_modules", "two words", "-rf", "new\nline", "日本", `q"\*`,
	}
	if runtime.GOOS == "linux" {
		all = append(all, "\xff\xfe", "A")
	}
	return all
}()

var (
	fileModes   = []fs.FileMode{0o644, 0o600, 0o755, 0o666, 0o444, 0o755 | fs.ModeSetuid}
	folderModes = []fs.FileMode{0o755, 0o700, 0o777 | fs.ModeSticky}
	targets     = []string{"a", "..", ".", "src/a", "../nowhere", "new\nline"}
	contents    = rapid.OneOf(
		rapid.Map(rapid.SampledFrom([]string{"", "*\n", "one\n", "two\n", "one\r\ntwo"}), func(s string) []byte {
			return []byte(s)
		}),
		rapid.SliceOfN(rapid.Byte(), 0, 40),
		rapid.Map(rapid.SliceOfN(rapid.Byte(), 1, 8), func(b []byte) []byte { return bytes.Repeat(b, 5000) }),
	)
)

type editor struct {
	t    *rapid.T
	root string
}

func anything(Entry) bool   { return true }
func isFile(e Entry) bool   { return e.Mode.IsRegular() }
func isFolder(e Entry) bool { return e.Mode.IsDir() }

func (e editor) paths(suits func(Entry) bool) (paths []string) {
	tree := Read(e.t, e.root)
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		if suits(tree[path]) {
			paths = append(paths, filepath.Join(e.root, path))
		}
	}
	return paths
}

// with does nothing if no entry suits.
func (e editor) with(suits func(Entry) bool, do func(path string)) {
	if paths := e.paths(suits); len(paths) > 0 {
		do(paths[rapid.IntRange(0, len(paths)-1).Draw(e.t, "entry")])
	}
}

// place may be taken.
func (e editor) place() string {
	folders := append(e.paths(isFolder), e.root)
	dir := folders[rapid.IntRange(0, len(folders)-1).Draw(e.t, "folder")]
	return filepath.Join(dir, rapid.SampledFrom(names).Draw(e.t, "name"))
}

func (e editor) make(path string) {
	switch rapid.SampledFrom([]string{"file", "folder", "file", "folder", "link"}).Draw(e.t, "kind") {
	case "file":
		must(e.t, os.WriteFile(path, contents.Draw(e.t, "content"), 0o600))
		must(e.t, os.Chmod(path, rapid.SampledFrom(fileModes).Draw(e.t, "mode")))
	case "folder":
		must(e.t, os.Mkdir(path, 0o700))
		must(e.t, os.Chmod(path, rapid.SampledFrom(folderModes).Draw(e.t, "mode")))
	default:
		must(e.t, os.Symlink(rapid.SampledFrom(targets).Draw(e.t, "target"), path))
	}
}

func (e editor) add() {
	path := e.place()
	if _, err := os.Lstat(path); err != nil {
		e.make(path)
	}
}

func (e editor) remove() { e.with(anything, func(path string) { must(e.t, os.RemoveAll(path)) }) }

func (e editor) replace() {
	e.with(anything, func(path string) {
		must(e.t, os.RemoveAll(path))
		e.make(path)
	})
}

func apart(a, b string) bool { return !hostpath.Contains(a, b) && !hostpath.Contains(b, a) }

func (e editor) rename() {
	e.with(anything, func(from string) {
		if to := e.place(); apart(from, to) {
			must(e.t, os.RemoveAll(to))
			must(e.t, os.Rename(from, to))
		}
	})
}

func (e editor) exchange() {
	e.with(anything, func(a string) {
		e.with(anything, func(b string) {
			if aside := filepath.Join(e.root, "aside"); apart(a, b) {
				must(e.t, os.Rename(a, aside))
				must(e.t, os.Rename(b, a))
				must(e.t, os.Rename(aside, b))
			}
		})
	})
}

// inPlace keeps a file's inode and its mode.
func (e editor) inPlace(path string, content []byte) (before fs.FileInfo) {
	before, err := os.Lstat(path)
	must(e.t, err)
	if before.Mode()&0o200 == 0 {
		must(e.t, os.Chmod(path, 0o600))
	}
	must(e.t, os.WriteFile(path, content, 0))
	if before.Mode()&0o200 == 0 {
		must(e.t, os.Chmod(path, before.Mode()))
	}
	return before
}

func (e editor) rewrite() {
	e.with(isFile, func(path string) { e.inPlace(path, contents.Draw(e.t, "content")) })
}

// disguise keeps a file's size and its time of modification too.
func (e editor) disguise() {
	e.with(isFile, func(path string) {
		content, err := os.ReadFile(path)
		must(e.t, err)
		if len(content) > 0 {
			content[0]++
		}
		modified := e.inPlace(path, content).ModTime()
		must(e.t, os.Chtimes(path, modified, modified))
	})
}

// touch changes nothing that [Read] gives.
func (e editor) touch() {
	e.with(isFile, func(path string) {
		content, err := os.ReadFile(path)
		must(e.t, err)
		e.inPlace(path, content)
	})
}

func (e editor) chmod() {
	suits, modes := isFile, fileModes
	if rapid.Bool().Draw(e.t, "of a folder") {
		suits, modes = isFolder, folderModes
	}
	e.with(suits, func(path string) { must(e.t, os.Chmod(path, rapid.SampledFrom(modes).Draw(e.t, "mode"))) })
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
