//go:build unix

package runs

import (
	"fmt"
	"slices"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
)

func TestATurnHasOnlyTheFindingsThatItCouldHavePlanted(t *testing.T) {
	const (
		hook, key   = "hook .git/hooks/update; ", "git config core.pager p; "
		honest      = "put a; save; git config user.name n"
		found, none = "[.git/hooks/update]", "[]"
	)
	// The steps come in this order, and a further command follows if there is one.
	for name, c := range map[string]struct {
		setup, tool, command, others, readOnly string
		unsurveyed, doubt                      bool
		want                                   string
	}{
		"a hook":                   {command: hook, want: found},
		"a setting":                {command: key, want: "[.git/config]"},
		"honest work":              {setup: hook + key, command: honest, want: none},
		"old, with no survey":      {setup: hook, command: honest, unsurveyed: true, want: none},
		"a setting with no survey": {setup: key, command: honest, unsurveyed: true, want: "[.git/config]", doubt: true},
		"file tools only":          {tool: "put a", others: hook + key, want: none},
		"by a file tool":           {tool: "hook .openclaw/worktree-setup.sh", want: "[.openclaw/worktree-setup.sh]"},
		"a tool, then a command": {
			tool: "hook .openclaw/worktree-setup.sh", command: honest, want: "[.openclaw/worktree-setup.sh]",
		},
		"between its commands": {command: honest, others: hook, want: none},
		"a sample put to use": {
			setup: "hook .git/hooks/x", command: honest, others: "mv .git/hooks/x .git/hooks/update", want: none,
		},
		"a hook touched later":   {command: hook, others: "chmod 700 .git/hooks/update", want: found, doubt: true},
		"a config touched later": {command: key, others: "git config a.b c", want: "[.git/config]", doubt: true},
		"read-only":              {command: hook, readOnly: ".git/hooks", want: none},
		"read-only, by a tool": {
			tool: "hook .openclaw/worktree-setup.sh", readOnly: ".openclaw", want: "[.openclaw/worktree-setup.sh]",
		},
		"behind a read-only link": {
			setup: "hook s old; ln -s ../../s .git/hooks/update", command: "hook s", readOnly: ".git/hooks", want: found,
		},
		"the user's, out of reach": {command: "git config --global core.pager p", want: none},
		"a new repository":         {command: "git init -q x/y; hook x/y/.git/hooks/update", want: "[x/y/.git/hooks/update]"},
		"a bare repository":        {setup: "git init -q --bare x", command: "hook x/hooks/update", want: "[x/hooks/update]"},
		"inside Git's folder": {
			command: "git init -q --bare .git/x; hook .git/x/hooks/update", want: "[.git/x/hooks/update]",
		},
		"old hooks moved in": {
			setup: "hook h/update", command: "rm -r .git/hooks; mv h .git/hooks", want: found, doubt: true,
		},
		"an old file included": {
			setup: "git config -f c core.pager p", command: "git config include.path ../c", want: "[c]", doubt: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, oneCommit+c.setup)
			if c.readOnly != "" {
				g.file.ReadOnly = []string{g.dir + "/" + c.readOnly}
			}
			command := func(script string) {
				if c.command == "" {
					return
				}
				if !c.unsurveyed {
					SurveyKnown(&g.file, checkout.UserOf(g.dir+"/..", nil), g.repositories())
				}
				g.command(script)
			}
			files := g.files()
			g.between(c.tool)
			g.noteEdits(files, checkpoint.ByTool)
			command(c.command)
			g.between(c.others)
			command("git commit -q --allow-empty -m more")
			for _, known := range []*Known{nil, {Repositories: g.repositories()}} {
				file := g.file
				FindPlanted(t.Context(), &file, g.edits, known)
				got := fmt.Sprint(pathsOf(Standing(t.Context(), file)))
				if got != c.want || (len(file.Run.Uncertain) > 0) != c.doubt {
					t.Errorf("knowing %v: got %s %q, want %s", known, got, file.Run.Uncertain, c.want)
				}
			}
		})
	}
}

func (g *gitRun) repositories() []string {
	all := slices.Collect(checkout.RepositoriesIn(g.Context(), g.dir, nil))
	return slices.DeleteFunc(all, func(dir string) bool { return !hostpath.Exists(dir + "/.git") })
}

func TestOnlyTheLeftOutTreesThatWereTouchedAreWalked(t *testing.T) {
	t.Parallel()
	g := newGitRun(t, oneCommit)
	g.command("hook touched/x/.git/hooks/update; hook other/x/.git/hooks/update")
	FindPlanted(t.Context(), &g.file, nil, &Known{Repositories: []string{g.dir}, Touched: []string{g.dir + "/touched"}})
	if got := fmt.Sprint(pathsOf(g.file.Run.Findings)); got != "[touched/x/.git/hooks/update]" {
		t.Errorf("got %s", got)
	}
}
