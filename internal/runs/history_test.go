//go:build unix

package runs

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

// gitRun is a run in a real checkout, whose name needs quoting.
type gitRun struct {
	*testing.T
	dir   string
	file  record.RunFile
	moves []checkpoint.Move
	edits []checkpoint.Edit
}

const scriptHelpers = `put() { mkdir -p "$(dirname "$1")"; echo "${2:-new}" >"$1"; }
	save() { git add -A; git commit -q --allow-empty -m "${1:-secret message}"; }
	hook() { put "$@"; chmod +x "$1"; }
	`

// oneCommit is the checkout in which most cases begin.
const oneCommit = "git init -q -b main; put a old; put b old; save one; "

func newGitRun(t *testing.T, setup string) *gitRun {
	g := &gitRun{T: t, dir: filepath.Join(testenv.Root(t), "it's $here")}
	must(t, os.Mkdir(g.dir, 0o700))
	g.sh(setup)
	g.file = record.RunFile{Followed: true, Run: record.Run{Workspace: g.dir}}
	start(&g.file)
	return g
}

func (g *gitRun) try(script string) testenv.Result {
	g.Helper()
	cmd := exec.Command("sh", "-ec", scriptHelpers+script)
	cmd.Dir = g.dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(testenv.Program(g, "git")) + ":/usr/bin:/bin", "HOME=" + filepath.Dir(g.dir),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	return testenv.Run(g, cmd)
}

func (g *gitRun) sh(script string) string {
	g.Helper()
	result := g.try(script)
	if result.Exit != 0 {
		g.Fatalf("%s: %s", script, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// between is what someone else does while none of the run's calls is open.
func (g *gitRun) between(script string) {
	g.Helper()
	time.Sleep(30 * time.Millisecond)
	g.sh(script)
	time.Sleep(30 * time.Millisecond)
}

type heldFile struct {
	mode    fs.FileMode
	content string
}

func (g *gitRun) files() map[string]heldFile {
	files := map[string]heldFile{}
	must(g.T, filepath.WalkDir(g.dir, func(path string, entry fs.DirEntry, err error) error {
		info, unseen := os.Lstat(path)
		if err := cmp.Or(err, unseen); err != nil {
			return err
		}
		content, _ := os.ReadFile(path) // a folder has none
		files[path] = heldFile{info.Mode(), string(content)}
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	}))
	return files
}

// command notes what the ledger would.
func (g *gitRun) command(script string) {
	g.Helper()
	files, refs, span := g.files(), checkout.ReadRefs(g.dir, nil), record.Span{From: time.Now()}
	g.sh(script)
	span.Until = time.Now()
	g.file.Spans = append(g.file.Spans, span)
	for _, move := range checkout.ReadRefs(g.dir, refs).Since(refs) {
		g.moves = append(g.moves, checkpoint.Move{Repository: g.dir, Ref: move.Ref, From: move.From, To: move.To})
	}
	g.noteEdits(files, checkpoint.ByCommand)
}

func (g *gitRun) noteEdits(before map[string]heldFile, by string) {
	state := func(files map[string]heldFile, path string) checkpoint.State {
		switch file, exists := files[path]; {
		case !exists:
			return checkpoint.State{}
		case file.mode.IsDir():
			return checkpoint.State{Kind: checkpoint.Folder}
		}
		return checkpoint.State{Kind: checkpoint.File}
	}
	after, all := g.files(), maps.Clone(before)
	maps.Copy(all, after)
	for path := range all {
		if before[path] != after[path] {
			delta := checkpoint.Delta{Path: path, Before: state(before, path), After: state(after, path)}
			g.edits = append(g.edits, checkpoint.Edit{Delta: delta, By: by})
		}
	}
}

func (g *gitRun) summed() record.Run {
	file := g.file
	addHistory(g.Context(), &file, g.moves, g.edits)
	return file.Run
}

// described gives a run's commits by their subjects, its branches, and its changes.
func (g *gitRun) described(run record.Run) string {
	var commits, branches, changes []string
	for _, commit := range run.Commits {
		commits = append(commits, g.sh("git log -1 --format=%s "+commit.ID)+"@"+commit.Branch)
	}
	for _, branch := range run.Branches {
		branches = append(branches, branch.Name+":"+branch.Change)
	}
	for _, change := range run.Changed {
		changes = append(changes, change.Path+":"+change.Change)
	}
	return fmt.Sprint(commits, branches, changes)
}

const aside = "git checkout -qb side; put a; put d/c; rm b; save s; git checkout -q main; "

func TestARunHasTheCommitsThatItMade(t *testing.T) {
	const origin = "git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q; "
	const sideFiles = "[a:changed b:removed d/c:added]"
	for name, c := range map[string]struct{ setup, run, later, want string }{
		"on its branch":  {run: "put a; save x; save y", want: "[y@main x@main] [main:changed] []"},
		"what was there": {setup: "put a; put c; rm b", run: "save x", want: "[x@main] [main:changed] []"},
		"on a side":      {run: aside, want: "[s@side] [side:added] " + sideFiles},
		"packed":         {run: "sleep 1; " + aside + "git gc -q", want: "[s@side] [side:added] " + sideFiles},
		"only a mode": {
			run: "git update-index --chmod=+x a; git commit -qm x", want: "[x@main] [main:changed] [a:changed]",
		},
		"a checkout":     {setup: aside, run: "git checkout -q side", want: "[] [HEAD:changed] []"},
		"an old commit":  {setup: "save two; save three", run: "git branch old main~1", want: "[] [old:added] []"},
		"a reset":        {setup: "put a; save two", run: "git reset -q --soft main~1", want: "[] [main:changed] []"},
		"a fast-forward": {setup: aside + "git gc -q", run: "git merge -q side", want: "[] [main:changed] []"},
		"a merge":        {setup: aside + "save two", run: "git merge -q -m m side", want: "[m@main] [main:changed] []"},
		"an amend":       {run: "git commit -q --amend -m x", want: "[x@main] [main:changed] []"},
		"detached":       {run: "git checkout -q --detach; save x", want: "[x@HEAD] [HEAD:changed] []"},
		"tags":           {run: "git tag -am m v1; git tag blob main:a", want: "[] [blob:added v1:added] []"},
		"a stash":        {setup: "put a", run: "git stash -q", want: "[] [stash:added] []"},
		"pushed":         {setup: origin, run: "save x; git push -q origin main", want: "[x@main] [main:changed] []"},
		"built on later": {run: "save x", later: "git checkout -qb more; save y", want: "[x@main] [main:changed] []"},
		"backdated": {
			run: "save x; find .git/objects -type f -exec touch -t 200001010000 {} +", want: "[x@main] [main:changed] []",
		},
		"changed later": {setup: "put a", run: "save x", later: "put a other", want: "[x@main] [main:changed] []"},
		"a remote branch": {
			setup: aside + origin + "git branch -qD side", run: "git checkout -q side", want: "[] [HEAD:changed side:added] []",
		},
		"line ends": {
			setup: `git config core.autocrlf input; printf 'x\r\n' >a`, run: "save x", want: "[x@main] [main:changed] []",
		},
		"read-only": {
			run:  "git checkout -qb side; put skills/x; put c; save s; git checkout -q main",
			want: "[s@side] [side:added] [c:added]",
		},
		"SHA-256": {
			setup: "rm -rf .git; git init -q -b main --object-format=sha256; save; git gc -q",
			run:   aside,
			want:  "[s@side] [side:added] " + sideFiles,
		},
		"shallow": {
			setup: `save two; git clone -q --depth 1 "file://$PWD" ../c; rm -rf .git; mv ../c/.git .`,
			run:   aside,
			want:  "[s@side] [side:added] " + sideFiles,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, oneCommit+c.setup)
			g.file.ReadOnly = []string{g.dir + "/skills"}
			g.command(c.run)
			g.between(c.later)
			run := g.summed()
			if got := g.described(run); got != c.want || len(run.Uncertain) > 0 {
				t.Errorf("got %s %q, want %s", got, run.Uncertain, c.want)
			}
		})
	}
}

func TestACommitBetweenARunsCallsIsNotItsOwn(t *testing.T) {
	t.Parallel()
	g := newGitRun(t, oneCommit)
	g.command("save x")
	g.between("save theirs")
	g.command("save y")
	run := g.summed()
	if got := g.described(run); got != "[x@main y@main] [main:changed main:changed] []" {
		t.Errorf("got %s", got)
	}
	g.sh(strings.Join(HistoryUndo(t.Context(), run), "\n"))
	if got := g.sh("git log -1 --format=%s"); got != "theirs" {
		t.Errorf("main is at %s", got)
	}
}

func TestACheckoutThatIsOnlyMovedHasNoNewCommits(t *testing.T) {
	t.Parallel()
	g := newGitRun(t, oneCommit)
	g.command("mkdir inner; mv .git a b inner")
	for _, move := range checkout.ReadRefs(g.dir+"/inner", nil).Since(nil) {
		g.moves = append(g.moves, checkpoint.Move{Repository: g.dir + "/inner", Ref: move.Ref, To: move.To})
	}
	run := g.summed()
	if got := g.described(run); got != "[] [HEAD:removed main:removed HEAD:added main:added] []" {
		t.Errorf("got %s", got)
	}
	for _, line := range HistoryUndo(t.Context(), run) {
		if !strings.HasPrefix(line, "# ") {
			t.Errorf("got %s", line)
		}
	}
}

func TestHistoryIsBoundedAndSaysSo(t *testing.T) {
	t.Parallel()
	g := newGitRun(t, oneCommit)
	g.command(`{ for i in $(seq 201); do printf 'commit refs/heads/many\ncommitter t <t@t> %s +0000\ndata 0\n' $i; done
		for i in $(seq 1005); do printf 'M 644 inline f%s\ndata 0\n' $i; done; } | git fast-import --quiet`)
	run := g.summed()
	if len(run.Commits) != maxCommits || len(run.Changed) != maxChanges || run.Unlisted != 5 || len(run.Uncertain) != 2 {
		t.Errorf("%d commits, %d and %d changes, %q", len(run.Commits), len(run.Changed), run.Unlisted, run.Uncertain)
	}
}

func TestHistoryThatCannotBeReadIsADoubt(t *testing.T) {
	for script, want := range map[string]string{
		"save x; rm -rf .git/objects/??":                               "not in the repository",
		"mkdir .git/reftable":                                          "reftable",
		"mkfifo .git/refs/heads/pipe":                                  "damaged",
		"mv .git ../away; ln -s ../away .git":                          "lies elsewhere",
		"save x; mv .git/objects ..; ln -s ../../objects .git/objects": "leads elsewhere",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			g := newGitRun(t, oneCommit)
			g.command(script)
			if run := g.summed(); len(run.Commits) > 0 || !strings.Contains(fmt.Sprint(run.Uncertain), want) {
				t.Errorf("got %v, %q", run.Commits, run.Uncertain)
			}
		})
	}
}

func TestAFileThatChangedOnlyInACommitHasBothVersions(t *testing.T) {
	t.Parallel()
	g := newGitRun(t, oneCommit)
	g.command(aside)
	run := g.summed()
	var got []string
	for _, change := range run.Changed {
		before, after, err := Committed(t.Context(), run, change)
		must(t, err)
		got = append(got, fmt.Sprintf("%o %q %o %q", before.Mode, before.Content, after.Mode, after.Content))
	}
	want := []string{`100644 "old\n" 100644 "new\n"`, `100644 "old\n" 0 ""`, `0 "" 100644 "new\n"`}
	if !slices.Equal(got, want) {
		t.Errorf("got %s", got)
	}
}
