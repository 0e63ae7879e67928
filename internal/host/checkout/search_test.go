//go:build unix

package checkout

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const hookMaker = `hook() { mkdir -p "$(dirname "$1")"; echo "${2:-x}" >"$1"; chmod +x "$1"; }; `

func searched(t *testing.T, watch Watch) (all []Trigger) {
	for _, triggers := range watch.Search(t.Context()) {
		all = append(all, triggers...)
	}
	return all
}

func TestSearchFindsWhatIsNew(t *testing.T) {
	for _, c := range []struct{ before, change, want string }{
		{"hook .git/hooks/pre-push", "git commit -q --allow-empty -m x; git config a.b c; touch .git/hooks/*", ""},
		{"hook .git/hooks/pre-push", "git worktree add -q inner; git init -q other", ""},
		{"", "hook .git/hooks/pre-push", ".git/hooks/pre-push"},
		{"", "hook .openclaw/worktree-setup.sh", ".openclaw/worktree-setup.sh"},
		{"", "git init -q x; hook x/.openclaw/worktree-setup.sh", "x/.openclaw/worktree-setup.sh"},
		{"", "hook x/.openclaw/worktree-setup.sh; hook .openclaw/other.sh; echo >.openclaw/worktree-setup.sh", ""},
		{"hook s/worktree-setup.sh; ln -s s .openclaw", "hook s/worktree-setup.sh y", ".openclaw/worktree-setup.sh"},
		{"", "ln -s /bin/sh .git/hooks/pre-push", ".git/hooks/pre-push"},
		{"git init -q x", "hook h/pre-push; rm -r x/.git/hooks; ln -s ../../h x/.git/hooks", "h/pre-push"},
		{"git init -q x; git -C x config include.path ../../c", "git config -f c core.pager p", "c"},
		{"", "git init -q --separate-git-dir .git/g x; hook .git/g/hooks/update", ".git/g/hooks/update"},
		{"echo '[' >>.git/config", "hook .git/hooks/pre-push", ".git/hooks/pre-push"},
		{"echo '[' >>.git/config", "echo 'pager = p' >>.git/config", ".git"},
		{
			"hook .git/hooks/pre-push; truncate -s 2M .git/hooks/pre-push; touch -t 202001010000 .git/hooks/pre-push",
			"sleep 0.02; printf y 1<>.git/hooks/pre-push; touch -t 202001010000 .git/hooks/pre-push",
			".git/hooks/pre-push",
		},
		{"for i in $(seq 300); do mkdir -p r$i/.git; done", "hook z/z/z/.git/hooks/update", "z/z/z/.git/hooks/update"},
		{"mkdir -p home/.config/git", "git config -f home/.config/git/config core.pager p", "home/.config/git/config"},
		{"mkdir -p home/.config/git", "git config -f home/.config/git/config user.name n", ""},
		{"mkdir home; git config -f home/.gitconfig core.hooksPath '~/h'", "hook home/h/update", "home/h/update"},
		{"mkdir home; git config -f home/.gitconfig core.hooksPath h; git init -q x", "hook x/h/update", "x/h/update"},
	} {
		t.Run(c.change, func(t *testing.T) {
			t.Parallel()
			dir := build(t, hookMaker+"repo a; cd a; "+c.before) + "/a"
			watch := Watch{Dir: dir, User: UserOf(dir+"/home", nil)}
			before := searched(t, watch)
			if result := shell(t, dir, hookMaker+c.change); result.Exit != 0 {
				t.Fatal(result)
			}
			var got []string
			for _, trigger := range searched(t, watch) {
				if !slices.Contains(before, trigger) {
					got = append(got, strings.TrimPrefix(trigger.Path, dir+"/"))
				}
			}
			if strings.Join(slices.Compact(got), " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestSearchFollowsACheckoutOutOfTheFolder(t *testing.T) {
	root := build(t, hookMaker+`repo a; git -C a worktree add -q ../linked; mkdir a/part; hook a/.git/hooks/update
		mkdir -p xdg/git; git config -f xdg/git/config core.pager p`)
	user := UserOf(root+"/home", map[string]string{"XDG_CONFIG_HOME": root + "/xdg"})
	for _, dir := range []string{"linked", "a/part"} {
		for unconfined, want := range map[bool]string{false: "[update]", true: "[update config]"} {
			var got []string
			for _, trigger := range searched(t, Watch{Dir: root + "/" + dir, User: user, Unconfined: unconfined}) {
				got = append(got, filepath.Base(trigger.Path))
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%s, unconfined %t: got %v, want %s", dir, unconfined, got, want)
			}
		}
	}
}

func TestAFolderTooDeepToSearchIsATrigger(t *testing.T) {
	root := build(t, `p=$(printf '%0250d/' 1 2 3 4 5 6 7 8 9); mkdir -p a/$p b/$p; mv b a/$p`)
	if got := searched(t, Watch{Dir: root}); len(got) != 1 || got[0].What != unsearchable {
		t.Errorf("got %d triggers", len(got))
	}
}

func TestUntouchedSince(t *testing.T) {
	for change, want := range map[string]bool{
		"touch other a/other/x": true, "touch -t 202001010000 a/.git/hooks/update": false, "mv a b; mv b a": false,
	} {
		root := build(t, hookMaker+"hook a/.git/hooks/update; mkdir a/other")
		since := time.Now()
		shell(t, root, "sleep 0.02; "+change)
		if (Trigger{Path: root + "/a/.git/hooks/update"}).UntouchedSince(root, since) != want {
			t.Errorf("%s: want %t", change, want)
		}
	}
}

func TestTheUsersSettingsAreGuarded(t *testing.T) {
	root := build(t, hookMaker+`repo a; mkdir home; hook a/scripts/setup; hook a/h/update; mkdir a/.openclaw
		ln -s ../scripts/setup a/.openclaw/worktree-setup.sh
		git config -f global include.path '~/more'; git config -f global init.templateDir '~/t'
		git config -f global includeIf.gitdir:/x.path '%(prefix)/x'; git config -f home/more core.hooksPath h`)
	env := map[string]string{"GIT_CONFIG_GLOBAL": root + "/global", "GIT_CONFIG_SYSTEM": "/dev/null"}
	user := UserOf(root+"/home", env)
	guarded := user.Guarded(root + "/a")
	for name, want := range map[string]bool{
		"global": true, "home/more": true, "home/t/hooks": true, "home/.config/git/config": true, "a/h": true,
		"a/scripts/setup": true, "a/scripts": false, "a": false, "home": false,
	} {
		if slices.Contains(guarded, root+"/"+name) != want {
			t.Errorf("%s: want %t in %q", name, want, guarded)
		}
	}
	const want = "OpenClaw's setup script .openclaw/worktree-setup.sh, a hook in h/update"
	if got := strings.Join(user.Inspect(root+"/a").Programs, ", "); got != want {
		t.Errorf("got %s", got)
	}
}
