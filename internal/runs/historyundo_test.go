//go:build unix

package runs

import (
	"os"
	"strings"
	"testing"
)

const (
	gitState = "cat .git/HEAD; git for-each-ref; git stash list --format=%H; git status --porcelain"
	// These two stand in for the undo of the working files.
	keepFiles    = "mkdir ../kept; tar c --exclude=.git . | tar x -C ../kept"
	restoreFiles = "rm -rf ./*; cp -R ../kept/. ."
)

func TestTheCommandsTakeARunsMovesBack(t *testing.T) {
	const work = "put a; put d/c; rm -f b; save; "
	for name, c := range map[string]struct{ setup, run string }{
		"a commit":           {oneCommit + "put dirty; put b dirty", work},
		"on a new branch":    {oneCommit, `git checkout -qb '$(x);y'; ` + work},
		"on both branches":   {oneCommit, "put e; save; git checkout -qb side; " + work},
		"on an old branch":   {oneCommit + "git branch side", "git checkout -q side; " + work},
		"merged":             {oneCommit, aside + "git merge -q side"},
		"a deleted branch":   {oneCommit + aside + "git pack-refs --all", "git branch -qD side; git branch side/below"},
		"a renamed branch":   {oneCommit, "git branch -m trunk"},
		"a hard reset":       {oneCommit + work, "git reset -q --hard main~1"},
		"a soft reset":       {oneCommit + work, "git reset -q --soft main~1"},
		"an amend":           {oneCommit, "put a; git commit -qa --amend -m other"},
		"the first commit":   {"git init -q -b main; put a old", work},
		"the first, SHA-256": {"git init -q -b main --object-format=sha256; put a old", work},
		"tags": {
			oneCommit + "git tag -am m gone; git tag moved", work + "git tag -d gone; git tag -f moved; git tag v",
		},
		"detaching":      {oneCommit, "git checkout -q --detach; " + work},
		"while detached": {oneCommit + "git checkout -q --detach", work},
		"from detached":  {oneCommit + "git checkout -q --detach", "git checkout -q main; " + work},
		"an orphan":      {oneCommit, "git checkout -q --orphan alone; " + work},
		"a popped stash": {oneCommit + "put a x; git stash -q; put a y; git stash -q", "git stash pop -q"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, c.setup+"\n"+keepFiles)
			before := g.sh(gitState)
			g.command(c.run)
			g.sh(restoreFiles + "; for h in reference-transaction post-index-change; do hook .git/hooks/$h 'touch ../ran'; done")
			script := strings.Join(HistoryUndo(t.Context(), g.summed()), "\n")
			g.sh("cd /; " + strings.ReplaceAll(script, "\n", " && "))
			if _, err := os.Stat(g.dir + "/../ran"); err == nil {
				t.Error("a hook has run")
			}
			if after := g.sh(gitState); after != before {
				t.Errorf("before:\n%s\nafter:\n%s\nby:\n%s", before, after, script)
			}
			if again := HistoryUndo(t.Context(), g.summed()); len(again) > 0 {
				t.Errorf("there is still %q", again)
			}
		})
	}
}

func TestTheCommandsLoseNoLaterWork(t *testing.T) {
	for name, c := range map[string]struct{ run, later, note string }{
		"a commit on top":    {"put a; save", "put c; save", " revert "},
		"on the new branch":  {"git checkout -qb side; put a; save", "put c; save", " revert "},
		"on a detached HEAD": {"git checkout -q --detach; put a; save", "put c; save", "moved on"},
		"a name used again":  {"git branch -qD old", "save; git branch old", "moved on"},
		"a moved tag":        {"git tag v", "save; git tag -f v", "moved on"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, oneCommit+"git branch old")
			g.command(c.run)
			run := g.summed()
			early := HistoryUndo(t.Context(), run)
			g.sh(c.later)
			before := g.sh(gitState)
			if len(early) != 1 || g.try(early[0]).Exit == 0 || g.sh(gitState) != before {
				t.Errorf("%q has not failed", early)
			}
			late := strings.Join(HistoryUndo(t.Context(), run), "\n")
			g.sh(late)
			if !strings.Contains(late, c.note) || g.sh(gitState) != before {
				t.Errorf("got %s", late)
			}
		})
	}
}

func TestTheCommandsLeaveWhatIsInUse(t *testing.T) {
	for name, c := range map[string]struct{ run, later, stays string }{
		"staged work":      {"put a; save", "put b staged; git add b; put b old", "git show :b"},
		"a stash":          {"put a; git stash -q", "", "git stash list"},
		"another worktree": {aside, "git worktree add -q ../other side", "git rev-parse side"},
		"a checkout":       {aside, "git checkout -q side", "git rev-parse side"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, oneCommit)
			g.command(c.run)
			g.sh(c.later)
			before, lines := g.sh(c.stays), HistoryUndo(t.Context(), g.summed())
			g.sh(strings.Join(lines, "\n"))
			if after := g.sh(c.stays); after != before || len(lines) != 1 {
				t.Errorf("%q became %q by %q", before, after, lines)
			}
		})
	}
}

func TestHistoryThatIsGoneIsListedAsLostAndGetsNoCommand(t *testing.T) {
	const borrower = oneCommit + "mv .git ../lender; rm a b; git clone -qs ../lender .; "
	for name, c := range map[string]struct {
		setup, run string
		lost       bool
	}{
		"begun anew":       {oneCommit, "rm -rf .git; git init -q -b main; save two", true},
		"emptied":          {oneCommit, "rm -rf .git; git init -q -b main", true},
		"amended":          {oneCommit + "git gc -q", "git commit -q --amend -m other", false},
		"borrowed objects": {borrower, "save two", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, c.setup)
			g.command(c.run)
			run := g.summed()
			addEmptiedRepositories(t.Context(), &run, g.moves, g.edits)
			lines := strings.Join(HistoryUndo(t.Context(), run), "\n")
			listed := len(run.Changed) == 1 && run.Changed[0].Path == ".git" && run.Changed[0].CannotUndo != ""
			if listed != c.lost || strings.Contains(lines, "no longer has") != c.lost ||
				strings.Contains(lines, "update-ref") == c.lost {
				t.Errorf("got %+v and %s", run.Changed, lines)
			}
		})
	}
}

func TestTheCommandsWorkAfterAConflictOnceItIsDropped(t *testing.T) {
	for _, command := range []string{"rebase side", "merge side", "cherry-pick side", "revert side"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, oneCommit+"git checkout -qb side; put a side; save; git checkout -q main; "+keepFiles)
			before := g.sh(gitState + "; git status")
			g.command("put a own; save; ! git " + command)
			g.sh(restoreFiles)
			lines := strings.Join(HistoryUndo(t.Context(), g.summed()), " && ")
			_, script, _ := strings.Cut(lines, "all that is staged, with: ")
			g.sh(script)
			if after := g.sh(gitState + "; git status"); after != before {
				t.Errorf("before:\n%s\nafter:\n%s\nby:\n%s", before, after, lines)
			}
		})
	}
}
