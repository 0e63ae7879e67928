//go:build unix

package checkout

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/hostpath"
)

func settledRefs(dir string) *Refs {
	time.Sleep(hostpath.Tick(1) + 10*time.Millisecond)
	return ReadRefs(dir, nil)
}

func TestTheMovesOfACheckout(t *testing.T) {
	const (
		commit = " commit -q --allow-empty -m two"
		linked = "repo x; git -C x worktree add -q ../a -b own; git -C x worktree add -q ../b -b theirs"
		module = "repo x; repo s; git -C s -c protocol.file.allow=always submodule -q add ../x a"
	)
	for name, c := range map[string]struct{ dir, setup, change, want string }{
		"nothing that counts": {"a", "repo a", "git -C a gc -q; git -C a update-ref refs/remotes/o/x main", ""},
		"a commit":            {"a", "repo a; git -C a gc -q", "git -C a" + commit, "refs/heads/main"},
		"a first commit":      {"a", "git init -q -b main a", "git -C a" + commit, "refs/heads/main"},
		"a new repository":    {"a", "mkdir a", "repo a", "HEAD refs/heads/main"},
		"a removed one":       {"a", "repo a", "rm -rf a", "HEAD refs/heads/main"},
		"a nested name":       {"a", "repo a; git -C a branch x/y/z", "git -C a branch x/y/-w", "refs/heads/x/y/-w"},
		"a packed one goes":   {"a", "repo a; git -C a tag v; git -C a gc -q", "git -C a tag -d v", "refs/tags/v"},
		"detached":            {"a", "repo a; git -C a checkout -q --detach", "git -C a" + commit, "HEAD"},
		"the stash":           {"a", "repo a; touch a/f", "git -C a stash -qu", "refs/stash"},
		"written in place": {
			"a", "repo a; git -C a branch b; git -C a" + commit, "cd a/.git/refs/heads; cat main >b", "refs/heads/b",
		},
		"ill-formed":          {"a", "repo a", "cd a/.git/refs/heads; echo secret >b; cp main 'c d'; cp main e.lock", ""},
		"a linked worktree":   {"a", linked, "for w in x a b; do git -C $w" + commit + "; done", "refs/heads/own"},
		"its main one":        {"x", linked, "for w in x a b; do git -C $w" + commit + "; done", "refs/heads/main"},
		"a sibling comes":     {"a", linked, "git -C x worktree add -q ../c; git -C b checkout -qb other", ""},
		"it makes a worktree": {"x", linked, "git -C x worktree add -q ../c; git -C b checkout -qb other", "refs/heads/c"},
		"a new worktree":      {"c", linked, "git -C x worktree add -q ../c", "HEAD"},
		"a submodule":         {"s/a", module, "git -C s/a" + commit, "refs/heads/main"},
		"a pipe":              {"a", "repo a", "mkfifo a/.git/packed-refs", UnknownRefs},
		"a pipe for a folder": {
			"a", "repo a", "git -C a" + commit + "; rmdir a/.git/refs/tags; mkfifo a/.git/refs/tags", "refs/heads/main",
		},
		"a link out":         {"a", "repo a; repo x", "ln -s $R/x/.git/refs/heads/main a/.git/refs/heads/b", UnknownRefs},
		"another's metadata": {"a", "mkdir a; repo x", "echo 'gitdir: ../x/.git' >a/.git", UnknownRefs},
		"another's worktree": {"c", linked, "mkdir c; cp a/.git c", UnknownRefs},
		"another's refs":     {"a", "repo a; repo x", "echo ../../x/.git >a/.git/commondir", UnknownRefs},
		"a reftable changes": {"a", "repo a; mkdir a/.git/reftable", "touch a/.git/reftable/1.ref", UnknownRefs},
		"a reftable rests":   {"a", "repo a; mkdir a/.git/reftable", "touch a/.git/index", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := build(t, c.setup)
			before := settledRefs(root + "/" + c.dir)
			if ReadRefs(root+"/"+c.dir, before) != before {
				t.Error("unchanged references were read again")
			}
			if result := shell(t, root, c.change); result.Exit != 0 {
				t.Fatal(result.Stderr)
			}
			var got []string
			for _, move := range ReadRefs(root+"/"+c.dir, before).Since(before) {
				got = append(got, move.Ref)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAMoveInTheSameTickOfTheClockIsSeen(t *testing.T) {
	dir := build(t, "repo a") + "/a"
	refs := ReadRefs(dir, nil)
	for i := range 200 {
		id := fmt.Sprintf("%040d", i)
		if err := os.WriteFile(dir+"/.git/refs/heads/main", []byte(id), 0o600); err != nil {
			t.Fatal(err)
		}
		refs = ReadRefs(dir, refs)
		if got := refs.Value(Branches + "main"); got != id {
			t.Fatalf("got %s, want %s", got, id)
		}
	}
}

func TestRepositoryAbove(t *testing.T) {
	root := build(t, "repo a; mkdir -p a/b/c plain")
	for dir, want := range map[string]string{"/a/b/c": root + "/a", "/a": "", "/plain": ""} {
		if got := RepositoryAbove(root + dir); got != want {
			t.Errorf("%s: got %q", dir, got)
		}
	}
}

func BenchmarkUnchangedRefs(b *testing.B) {
	dir := build(b, "repo a; for i in $(seq 50); do git -C a branch b$i; done") + "/a"
	refs := settledRefs(dir)
	for b.Loop() {
		ReadRefs(dir, refs)
	}
}
