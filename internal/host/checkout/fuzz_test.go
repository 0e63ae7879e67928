//go:build unix

package checkout

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func seedFrom(f *testing.F, pattern string) []byte {
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		f.Fatalf("%s fits %q", pattern, paths)
	}
	content, err := os.ReadFile(paths[0])
	if err != nil {
		f.Fatal(err)
	}
	return content
}

// forged gives a checkout that has these files in its metadata.
func forged(t *testing.T, files map[string][]byte) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if _, has := files[Head]; !has {
		files[Head] = []byte("ref: refs/heads/main\n")
	}
	for name, content := range files {
		path := filepath.Join(dir, ".git", name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o700)
		}
		if err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// readsSafely holds all that is read from a commit to the limits, and its paths to the checkout.
func readsSafely(t *testing.T, dir, id string) {
	objects := openedObjects(t, dir)
	files, _ := objects.Between("", id)
	for _, file := range files[:min(len(files), 10)] {
		version, _ := objects.Version(id, file.Path)
		if !filepath.IsLocal(file.Path) || !IsID(file.After.ID) || len(version.Content) > maxObjectBytes {
			t.Errorf("%+v has %d bytes", file, len(version.Content))
		}
	}
}

func FuzzPacks(f *testing.F) {
	for _, byOffset := range []string{"true", "false"} {
		dir := build(f, "repo a; "+versions+"git -c repack.useDeltaBaseOffset="+byOffset+" gc -q") + "/a"
		id := strings.TrimSpace(shell(f, dir, "git rev-parse main~6").Stdout)
		f.Add(seedFrom(f, dir+"/.git/objects/pack/*.idx"), seedFrom(f, dir+"/.git/objects/pack/*.pack"), id)
	}
	f.Fuzz(func(t *testing.T, index, data []byte, id string) {
		readsSafely(t, forged(t, map[string][]byte{"objects/pack/p.idx": index, "objects/pack/p.pack": data}), id)
	})
}

// The objects are compressed here, since hardly any change to a compressed one would get past its checksum.
func FuzzObjects(f *testing.F) {
	id := func(digit int) string { return strings.Repeat(fmt.Sprint(digit), 40) }
	entry := func(header string, digit byte) string {
		return header + "\x00" + string(bytes.Repeat([]byte{digit * 0x11}, 20))
	}
	commit := "tree " + id(2) + "\nparent " + id(1) + "\ncommitter A <a@b> 1 +0000\n\nmessage\n"
	f.Add("commit", commit, entry("100644 f", 3)+entry("120000 link", 3))
	f.Add("commit", commit, entry("100644 ..", 3))
	f.Add("tag", "object "+id(1)+"\n", "")
	f.Fuzz(func(t *testing.T, kind, top, tree string) {
		files := map[string][]byte{}
		for i, object := range [][2]string{{kind, top}, {"tree", tree}, {"blob", "content"}} {
			var packed bytes.Buffer
			stream := zlib.NewWriter(&packed)
			fmt.Fprintf(stream, "%s %d\x00%s", object[0], len(object[1]), object[1])
			_ = stream.Close() // it writes to memory
			files["objects/"+id(i + 1)[:2]+"/"+id(i + 1)[2:]] = packed.Bytes()
		}
		if strings.Contains(tree, entry("", 2)) {
			t.Skip("a tree that holds itself takes seconds to meet its limit")
		}
		readsSafely(t, forged(t, files), id(1))
	})
}

func FuzzRefs(f *testing.F) {
	id := strings.Repeat("a", 40)
	packed := "# pack-refs with: peeled\n" + id + " refs/tags/v1\n^" + id + "\n" + id + " refs/heads/../x\n"
	f.Add([]byte("ref: refs/heads/main\n"), []byte(id+"\n"), []byte(packed))
	f.Add([]byte(id), []byte("ref: refs/heads/other\n"), []byte{})
	f.Fuzz(func(t *testing.T, head, loose, packed []byte) {
		refs := ReadRefs(forged(t, map[string][]byte{Head: head, Branches + "main": loose, "packed-refs": packed}), nil)
		// These go into the record, and into commands for a shell.
		for name, value := range refs.All() {
			isName := name == Head || strings.HasPrefix(name, "refs/") && !strings.ContainsAny(name, " \n\x1b")
			if !isName || strings.Contains(name, "..") || value != "" && !IsID(value) && !isRefName(value) {
				t.Errorf("%q is %q", name, value)
			}
		}
	})
}
