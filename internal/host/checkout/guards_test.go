//go:build unix

package checkout

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/hostpath"
)

// guardedIn gives the guarded paths that exist, from the folder, with a slash after those of hooks.
func guardedIn(dir string, roots ...string) (names []string) {
	for i, root := range roots {
		roots[i] = filepath.Join(dir, root)
	}
	for path, isFolder := range (User{}).Guards(roots) {
		name := strings.TrimPrefix(path, dir+"/")
		if isFolder {
			name += "/"
		}
		if hostpath.Exists(path) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestGuards(t *testing.T) {
	mark := fmt.Sprintf("mark() { printf %q >>$1/.git/config; }\n", MadeInsideConfig)
	for _, c := range []struct{ name, script, want string }{
		{"no checkout", "mkdir -p w/a/b", ""},
		{"the root", "repo w", "w/.git/config w/.git/hooks/"},
		{"a checkout further down", "repo w/a/b", "w/a/b/.git/config w/a/b/.git/hooks/"},
		{"a dependency", "repo w/node_modules/x", ""},
		{
			"the setup script", "repo w; mkdir w/.openclaw; touch w/.openclaw/worktree-setup.sh",
			"w/.git/config w/.git/hooks/ w/.openclaw/worktree-setup.sh",
		},
		{
			"what the config names",
			"repo w; mkdir w/.husky; touch w/more; git -C w config core.hooksPath .husky; git -C w config include.path ../more",
			"w/.git/config w/.git/hooks/ w/.husky/ w/more",
		},
		{
			"a hook that is a link", "repo w; touch w/check; ln -s ../../check w/.git/hooks/pre-commit",
			"w/.git/config w/.git/hooks/ w/check",
		},
		{
			"a submodule", "repo lib; repo w; git -C w -c protocol.file.allow=always submodule -q add $R/lib lib",
			"w/.git/config w/.git/hooks/ w/.git/modules/lib/config w/.git/modules/lib/hooks/ w/lib/.git",
		},
		{"a worktree inside", "repo w; git -C w worktree add -q inner", "w/.git/config w/.git/hooks/"},
		{
			"a worktree outside", "repo w; git -C w worktree add -q ../outer",
			"w/.git/config w/.git/hooks/ w/.git/worktrees/outer/commondir w/.git/worktrees/outer/gitdir",
		},
		{
			"a root that is a worktree", "repo main; git -C main worktree add -q ../w",
			"main/.git/config main/.git/hooks/ main/.git/worktrees/w/commondir w/.git",
		},
		{"a checkout that a command made", "repo w/own; mark w/own", ""},
		{
			"a planted commondir", "repo w/a; echo . >w/a/.git/commondir",
			"w/a/.git/commondir w/a/.git/config w/a/.git/hooks/",
		},
		{
			"a mark planted in a worktree's metadata",
			"repo main; git -C main worktree add -q ../w; repo own; mark own; cp own/.git/config main/.git/worktrees/w",
			"main/.git/config main/.git/hooks/ main/.git/worktrees/w/commondir main/.git/worktrees/w/config w/.git",
		},
		{
			"a mark planted in a bare repository", "git init -q --bare w; mkdir w/.git; mark w",
			"w/.git/config w/config w/hooks/",
		},
		{"a root that a command made", "repo w; mark w", "w/.git/hooks/"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got := strings.Join(guardedIn(build(t, mark+c.script), "w"), " "); got != c.want {
				t.Errorf("guarded %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFolderThatCannotBeSearchedIsGuardedWhole(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can search every folder")
	}
	for _, c := range []struct {
		folder string
		mode   os.FileMode
		want   string
	}{
		{"w", 0o311, "w"},
		{"w", 0, "w"},
		{"w/a", 0o311, "w/a"},
		{"w/a/b", 0, "w/a/b"},
		{"w/a/b/.git", 0, "w/a/b w/a/b/.git"},
		{"w/a", 0o500, "w/a/b/.git/config w/a/b/.git/hooks/"},
	} {
		dir := build(t, "repo w/a/b")
		folder := filepath.Join(dir, c.folder)
		if err := os.Chmod(folder, c.mode); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Chmod(folder, 0o700) })
		if got := strings.Join(guardedIn(dir, "w"), " "); got != c.want {
			t.Errorf("with %s at %o, guarded %q, want %q", c.folder, c.mode, got, c.want)
		}
	}
}

func TestEveryRootIsGuardedHoweverMuchLiesBeforeIt(t *testing.T) {
	dir := build(t, "repo z")
	for i := range maxSearchedEntries + 1 {
		if err := os.MkdirAll(filepath.Join(dir, "a", fmt.Sprint(i)), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if got := strings.Join(guardedIn(dir, "a", "z"), " "); got != "z/.git/config z/.git/hooks/" {
		t.Errorf("guarded %q", got)
	}
}
