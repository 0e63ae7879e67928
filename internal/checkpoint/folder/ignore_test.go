//go:build unix

package folder

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/testenv"
)

// eachWayIgnoring lets an ignored folder have five entries.
func eachWayIgnoring(t *testing.T, test func(s *scene)) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.limits.ignored = usage{entries: 5, small: 100 << 10}
		test(s)
	})
}

func TestOnlyLargeIgnoredThingsAreLeftOut(t *testing.T) {
	eachWayIgnoring(t, func(s *scene) {
		s.after(`cd ws; printf '%s\n' .env '*.log' secrets/ build heavy > .gitignore
			echo 1 > .env; many secrets 2; big secrets/dump 1025; many build/a 6; mkdir heavy; big heavy/a 101
			big a.log 1025; big a.bin 1025; many node_modules 6
			many sub/out 6; many out 6; echo /out > sub/.gitignore; many .git/info 1; echo own > .git/info/exclude; many own 6
			dd if=/dev/null of=huge bs=1048576 seek=17`, "")
		s.omits(checkpoint.Ignored, "ws/a.log ws/build ws/heavy ws/own ws/secrets/dump ws/sub/out")
		s.omits(checkpoint.TooLarge, "ws/huge")
		s.after("cd ws; for f in .env secrets/1 build/a/1 a.log huge node_modules/1; do echo >> $f; done",
			"~ws/.env ~ws/a.log ~ws/huge ~ws/node_modules/1 ~ws/secrets/1")
		s.after("rm -r ws/build/a", "")
		s.after("rm -r ws/build; many ws/sub/build 6", "-ws/build +ws/sub/build")
	})
}

func TestUsualFoldersAreIgnoredWhereThereAreNoRules(t *testing.T) {
	eachWayIgnoring(t, func(s *scene) {
		s.after("cd ws; many a/node_modules 6; many .venv 6; many .cache 1; many src 6", "")
		s.omits(checkpoint.Ignored, "ws/.venv ws/a/node_modules")
	})
}

func TestAChangeOfRulesGivesNoDeltaAndUncoversNothing(t *testing.T) {
	eachWayIgnoring(t, func(s *scene) {
		s.after("cd ws; echo 'out*' > .gitignore; many src/a 6; many out/a 6; big a.bin 1025; big out.bin 1025", "")
		s.after("echo '*' > ws/.gitignore", "~ws/.gitignore")
		deltas := s.after("echo >> ws/a.bin; rm ws/src/a/1; many ws/new 1", "~ws/a.bin +ws/new +ws/new/1 -ws/src/a/1")
		if deltas[0].After.Gap != 0 {
			s.t.Errorf("it is no longer kept: %+v", deltas[0])
		}
		s.after(": > ws/.gitignore", "~ws/.gitignore")
		s.after("", "")
		s.omits(checkpoint.Ignored, "")
		s.after("rm ws/out/a/1", "-ws/out/a/1")
	})
}

func TestAnIgnoredFolderThatExplodesKeepsWhatItHad(t *testing.T) {
	eachWayIgnoring(t, func(s *scene) {
		s.after("cd ws; printf '%s\n' deps 'all/*' > .gitignore; many deps 1; mkdir all", "")
		s.after("cd ws; for p in a b c; do many deps/$p 2; many all/$p 2; done; echo >> deps/1", `
			+ws/all/a +ws/all/a/1 +ws/all/a/2 +ws/all/b +ws/all/b/1 +ws/all/b/2 +ws/all/c
			~ws/deps/1 +ws/deps/a +ws/deps/a/1 +ws/deps/a/2 +ws/deps/b +ws/deps/b/1 +ws/deps/b/2 +ws/deps/c`)
		s.omits(checkpoint.Ignored, "ws/all/c ws/deps/c")
	})
}

func TestWhatGitTracksIsCovered(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	const fill = `mkdir -p top/sub; cd top; printf '%s\n' dist '*.bin' > .gitignore
		many sub/dist/kept 6; many sub/dist/built 6; big sub/a.bin 1025; big sub/b.bin 1025;`
	const add = "git add -f .gitignore sub/dist/kept sub/a.bin;"
	for name, c := range map[string]struct{ script, root, sub string }{
		"plain":       {"git init;" + add, "top", "top/sub"},
		"a subfolder": {"git init;" + add, "top/sub", "top/sub"},
		"sha256":      {"git init --object-format=sha256;" + add, "top", "top/sub"},
		"split":       {"git init;" + add + "git update-index --index-version 4 --split-index", "top", "top/sub"},
		"a worktree": {"git init;" + add + `git -c user.name=a -c user.email=a@example.com commit -m a
			git worktree add ../linked; mv sub/b.bin ../linked/sub; mv sub/dist/built ../linked/sub/dist`,
			"linked", "linked/sub"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "unwatched")
			s.limits.ignored.entries, s.area.Dir = 5, s.dir+"/"+c.root
			s.after(fill+c.script, "")
			s.omits(checkpoint.Ignored, c.sub+"/b.bin "+c.sub+"/dist/built")
		})
	}
}

func TestPatternsPastTheLimitAreDropped(t *testing.T) {
	t.Parallel()
	for before, want := range map[int]string{maxPatterns - 1: "ws/out", maxPatterns: ""} {
		s := newScene(t, "unwatched")
		s.limits.ignored.entries = 1
		s.after(fmt.Sprintf("many ws/out 2; (seq %d; echo out) > ws/.gitignore", before), "")
		s.omits(checkpoint.Ignored, want)
	}
}

func TestRulesAgreeWithGit(t *testing.T) {
	t.Parallel()
	s := newScene(t, "unwatched")
	dirs := strings.Fields("src src/a src/a/out src/out out out/a docs docs/a docs/a/b")
	s.run("cd ws; git init; mkdir " + strings.Join(dirs, " "))
	for _, patterns := range []string{
		"out", "/out/", "out !src", "/* !src", "/* !/src", "* !*/", "**/a", "docs/*", "docs/**/b", "src/a !out", "#out",
	} {
		s.run("set -f; printf '%s\\r\\n' '" + strings.ReplaceAll(patterns, " ", "' '") + "' > ws/.gitignore")
		ask := exec.Command(testenv.Program(t, "git"), append([]string{"check-ignore"}, dirs...)...)
		ask.Dir, ask.Env = s.area.Dir, []string{"HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1"}
		a := newArea(s.area)
		c := &cursor{area: a}
		g, got := newIgnores(a, c, newTree(), usage{}), ""
		for _, dir := range dirs {
			if g.ignoresFolder(dir) {
				got += dir + "\n"
			}
		}
		c.close()
		if want := testenv.Run(t, ask).Stdout; got != want {
			t.Errorf("%s ignores %q, but for Git %q", patterns, got, want)
		}
	}
}
