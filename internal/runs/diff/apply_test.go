//go:build unix

package diff_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/testenv"
)

// entry is what a patch can say of a path.
type entry struct {
	mode fs.FileMode
	text string
}

type tree map[string]entry

var (
	names = []string{
		"a", "b.txt", "with space", "ends ", " begins", "tab\there", "new\nline", `quo"te`, `back\slash`, "é ü", "-dash",
		"#hash", "esc\x1b[2J", "a b/c",
	}
	lines = []string{
		"one\n", "two\n", "\n", "crlf\r\n", "-- a/x\n", "++ b/x\n", "@@ -1 +1 @@\n", "\\ No newline\n", "\xff\xfe\n",
		"diff --git a/x b/x\n", " \t\n", "\x1b[31m\n",
	}
)

func pick[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

func randomEntry(r *rand.Rand, old entry) entry {
	switch r.IntN(8) {
	case 0:
		return entry{fs.ModeSymlink, pick(r, []string{"nowhere", "far/away", "with some space"})}
	case 1:
		return entry{0o644, ""}
	case 2:
		return entry{pick(r, []fs.FileMode{0o644, 0o755}), old.text}
	}
	kept := slices.Collect(strings.Lines(old.text))
	for range 1 + r.IntN(25) {
		at := r.IntN(len(kept) + 1)
		kept = slices.Replace(kept, at, min(at+r.IntN(2), len(kept)), pick(r, lines))
	}
	return entry{pick(r, []fs.FileMode{0o644, 0o644, 0o755}), strings.Join(kept, "") + pick(r, []string{"", "", "end"})}
}

// changed may put a file where a folder was, or the reverse, only if swaps is set.
func (first tree) changed(r *rand.Rand, swaps bool) tree {
	next := maps.Clone(first)
	for range 12 {
		name := pick(r, names)
		if r.IntN(3) == 0 {
			name = filepath.Join(name, pick(r, names))
		}
		if len(first) > 0 && r.IntN(2) == 0 {
			name = pick(r, slices.Sorted(maps.Keys(first)))
		}
		inTheWay := func(other string) bool {
			return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
		}
		if !swaps && slices.ContainsFunc(slices.Collect(maps.Keys(first)), inTheWay) {
			continue
		}
		maps.DeleteFunc(next, func(other string, _ entry) bool { return inTheWay(other) })
		next[name] = randomEntry(r, next[name])
		if r.IntN(5) == 0 {
			delete(next, name)
		}
	}
	return next
}

func (s *site) lay(files tree) {
	old, err := os.ReadDir(s.work)
	s.must(err)
	for _, item := range old {
		s.must(os.RemoveAll(s.path(item.Name())))
	}
	for name, file := range files {
		if file.mode == fs.ModeSymlink {
			s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
			s.must(os.Symlink(file.text, s.path(name)))
		} else {
			s.writeAs(name, file.text, file.mode)
		}
	}
}

func (s *site) tree() tree {
	files := tree{}
	s.must(filepath.Walk(s.work, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		name := strings.TrimPrefix(path, s.work+"/")
		if target, err := os.Readlink(path); err == nil {
			files[name] = entry{fs.ModeSymlink, target}
			return nil
		}
		text, err := os.ReadFile(path)
		files[name] = entry{0o644, string(text)}
		if info.Mode()&0o100 != 0 {
			files[name] = entry{0o755, string(text)}
		}
		return err
	}))
	return files
}

func (s *site) apply(patch string, want tree, program string, args ...string) {
	s.t.Helper()
	cmd := exec.Command(testenv.Program(s.t, program), args...)
	cmd.Dir, cmd.Stdin = s.work, strings.NewReader(patch)
	cmd.Env = append(slices.Clone(s.location.Environ), "GIT_CONFIG_NOSYSTEM=1")
	result := testenv.Run(s.t, cmd)
	if got := s.tree(); result.Exit != 0 || !maps.Equal(got, want) {
		s.t.Fatalf("%s %v: %+v\ngot  %#v\nwant %#v\n%s", program, args, result, got, want, patch)
	}
}

func TestGitAppliesADiffBothWays(t *testing.T) {
	s := newSite(t)
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s.t = t
			r := rand.New(rand.NewPCG(seed, 0))
			swaps := seed%2 == 0 // patch cannot do those, with Git's own diffs either
			first := tree{}.changed(r, true)
			second := first.changed(r, swaps)
			s.lay(first)
			patch := s.patch(s.run(func() { s.lay(second) }), diff.Options{})
			s.apply(patch, first, "git", "apply", "-R")
			s.apply(patch, second, "git", "apply")
			if !swaps {
				s.lay(first)
				s.apply(patch, second, "patch", "-p1", "--binary", "--force", "--no-backup-if-mismatch")
			}
		})
	}
}

func TestWhatIsHiddenDoesNotSpoilThePatch(t *testing.T) {
	s := newSite(t)
	first := tree{".env": {0o644, "A=1\n"}, "b.bin": {0o644, "\x00a"}, "c": {0o644, "old\n"}, "d": {0o644, "same\n"}}
	s.lay(first)
	patch := s.patch(s.run(func() {
		s.write(".env", "A=2\n")
		s.write("a", "")
		s.write("b.bin", "\x00b")
		s.write("c", "new\n")
		s.writeAs("d", "same\n", 0o600)
		s.must(os.Mkdir(s.path("e"), 0o755))
	}), diff.Options{})
	s.want(patch, "# .env: changed; it looks secret", "\nBinary files a/b.bin and b/b.bin differ\n",
		"# d: its mode went from 0644 to 0600\n", "# e: folder added\n", "!A=")
	second := maps.Clone(first)
	second["a"], second["c"] = entry{0o644, ""}, entry{0o644, "new\n"}
	for _, command := range [][]string{{"git", "apply"}, {"patch", "-p1"}} {
		s.lay(first)
		s.apply(patch, second, command[0], command[1:]...)
	}
}

func TestAWorktreesPointerDoesNotSpoilThePatch(t *testing.T) {
	s := newSite(t)
	patch := s.patch(s.run(func() {
		s.write("tree/.git", "gitdir: elsewhere\n")
		s.write("tree/a", "new\n")
	}), diff.Options{})
	s.want(patch, "\n# +gitdir: elsewhere\n")
	for _, command := range [][]string{{"git", "apply"}, {"patch", "-p1"}} {
		s.lay(tree{})
		s.apply(patch, tree{"tree/a": {0o644, "new\n"}}, command[0], command[1:]...)
	}
}
