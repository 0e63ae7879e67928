package gate_test

import (
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

type tree = []gatecase.Entry

func TestCheckoutsThatGoGitMisreads(t *testing.T) {
	own := gatecase.Entry{Git: "ws/a"}
	config := func(text string) gatecase.Entry { return gatecase.Entry{File: "ws/a/.git/config", Text: text} }
	extension := func(line string) tree {
		return tree{own, config("[core]\n\trepositoryformatversion = 1\n[extensions]\n\t" + line + "\n")}
	}
	for name, c := range map[string]struct {
		tree tree
		git  []string
		want []string
	}{
		"plain":                 {tree: tree{own}},
		"sparse":                {tree: tree{own}, git: []string{"sparse-checkout", "set", "docs"}},
		"sha256":                {git: []string{"init", "-q", "--object-format=sha256"}},
		"reftable":              {tree: extension("refStorage = reftable")},
		"relative worktrees":    {tree: extension("relativeWorktrees = true")},
		"partial clone":         {tree: extension("partialClone = origin")},
		"core.bare":             {tree: tree{own}, git: []string{"config", "core.bare", "true"}},
		"bare":                  {git: []string{"init", "-q", "--bare"}},
		"empty .git, no other":  {tree: tree{{Dir: "ws/a/.git"}}},
		"empty .git in another": {tree: tree{{Git: "ws"}, {Dir: "ws/a/.git"}}, want: []string{"git.nested"}},
		"empty .git above":      {tree: tree{{Dir: "ws/.git"}}, want: []string{"git.nested"}},
		"gitfile to nowhere": {
			tree: tree{{File: "ws/a/.git", Text: "gitdir: ../gone\n"}}, want: []string{"git.external_metadata"},
		},
		"config that is broken": {tree: tree{own, config("[core\n")}, want: []string{"git.external_metadata"}},
		"shared clone": {
			tree: tree{{Git: "origin"}}, git: []string{"clone", "-q", "--shared", "../../origin", "."},
			want: []string{"git.external_metadata"},
		},
		"bare with alternates": {
			tree: tree{{Git: "origin"}}, git: []string{"clone", "-q", "--bare", "--shared", "../../origin", "."},
			want: []string{"git.external_metadata"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := sound(t).Build(t)
			b.Add(t, c.tree...)
			if c.git != nil {
				testenv.Git(t, b.Path("ws/a"), c.git...)
			}
			wantCodes(t, b, c.want...)
		})
	}
}

func TestWorkspaceInAnotherCheckoutBySymlinkOrBeforeItExists(t *testing.T) {
	for _, entries := range []tree{
		{{Git: "repo"}, {Dir: "repo/sub"}, {Symlink: "ws/a", To: "../repo/sub"}},
		{{Git: "ws"}},
	} {
		c := sound(t)
		c.Tree = entries
		wantCodes(t, c.Build(t), "git.nested")
	}
}

func livingIn(t *testing.T, workspace string) gatecase.Case {
	c := sound(t)
	c.Config = strings.Replace(c.Config, "$ROOT/ws/a", workspace, 1)
	c.Card.Workspace, c.Card.WorkspaceAccess = nil, nil
	return c
}

func TestWorkerMayNotWriteWhatConfinesIt(t *testing.T) {
	for _, workspace := range []string{
		"$ROOT", "$ROOT/state", "$ROOT/state/plugins", "$ROOT/state/state", "$ROOT/state/remit/policy", "$ROOT/home",
	} {
		wantCodes(t, livingIn(t, workspace).Build(t), "path.protected")
	}
	wantCodes(t, livingIn(t, "$ROOT/state/workspace").Build(t))

	t.Run("an include", func(t *testing.T) {
		c := livingIn(t, "$ROOT/state/workspace")
		c.Tree = tree{{File: "state/workspace/more.json", Text: "{}"}}
		c.Config = `{"$include":"workspace/more.json",` + c.Config[1:]
		wantCodes(t, c.Build(t), "path.protected")
	})
	t.Run("a symlink on the way to the config", func(t *testing.T) {
		b := sound(t).Build(t)
		if err := os.Remove(b.Path("state/openclaw.json")); err != nil {
			t.Fatal(err)
		}
		b.Add(t, tree{
			{File: "conf/openclaw.json", Text: b.Config},
			{Symlink: "ws/a/conf", To: "../../conf"},
			{Symlink: "state/openclaw.json", To: "../ws/a/conf/openclaw.json"},
		}...)
		wantCodes(t, b, "path.protected")
	})
}
