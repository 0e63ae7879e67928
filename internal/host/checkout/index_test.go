//go:build unix

package checkout

import (
	"bufio"
	"bytes"
	"os"
	"testing"
)

// An embedded repository is in the index, but not in .gitmodules.
func TestSubmodulesAreFoundInEveryKindOfIndex(t *testing.T) {
	for name, c := range map[string]struct{ init, then string }{
		"version 2": {},
		"version 3": {then: "touch later; git add -N later"},
		"version 4": {then: "git update-index --index-version 4"},
		"split":     {then: "git update-index --split-index"},
		"sparse":    {then: "git commit -qm two; git sparse-checkout set --sparse-index l"},
		"sha256":    {init: "--object-format=sha256"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := build(t,
				"repo a "+c.init+"; repo a/l/s "+c.init+`; cd a; mkdir d; touch a ab d/$(seq -s x 70) l/r z; git add . 2>/dev/null
				`+c.then)
			if facts := Inspect(root + "/a"); len(facts.Pointers) != 0 || facts.Problem != "" {
				t.Errorf("sound: got %+v", facts)
			}
			shell(t, root, `mv a/l/s/.git out; echo "gitdir: $R/out" >a/l/s/.git`)
			facts := Inspect(root + "/a")
			if len(facts.Pointers) != 1 || facts.Pointers[0] != (Pointer{"l/s/.git", root + "/out"}) {
				t.Errorf("moved out: got %+v", facts)
			}
		})
	}
}

func FuzzIndex(f *testing.F) {
	root := build(
		f,
		"repo a; repo a/s; cd a; touch r; git add . 2>/dev/null; cp .git/index ../2; git update-index --index-version "+
			"4; cp .git/index ../4",
	)
	for _, name := range []string{"/2", "/4"} {
		index, err := os.ReadFile(root + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(index)
		f.Add(index[:80])
	}
	f.Fuzz(func(t *testing.T, index []byte) {
		gitlinks := map[string]bool{}
		_ = indexGitlinks(bufio.NewReader(bytes.NewReader(index)), 20, gitlinks)
		for path := range gitlinks {
			if len(path) > maxPathBytes || bytes.Contains([]byte(path), []byte{0}) {
				t.Errorf("read the name %q", path)
			}
		}
	})
}
