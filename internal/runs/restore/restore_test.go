//go:build unix

package restore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pkg/xattr"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/randomtree"
	"github.com/remit/remit/internal/testenv/recorded"
)

const repository = "git init -q project; echo text > project/file; large project/data; "

// roundTrip undoes a run, undoes that, and undoes the run once more.
func (s site) roundTrip(setup, script string) {
	s.sh(setup)
	first := s.tree()
	run := s.run(script).Run.RunID
	second := s.tree()
	plan := s.undo(run)
	s.wantLeft(plan)
	s.wantTree(first)
	if again := s.undo(run); !again.Complete() || again.Applied {
		s.Errorf("a second undo did %s", outcome(again))
	}
	s.wantLeft(s.undo(plan.UndoRunID))
	s.wantTree(second)
	s.wantLeft(s.undo(run))
	s.wantTree(first)
}

func TestWhatIsNotKeptIsMovedBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setup, run string }{
		"a project":             {repository, "mv project old"},
		"a .git":                {repository, "mv project/.git project/history"},
		"a folder named .git":   {"mkdir -p src/a; echo 1 > src/a/b", "mv src .git"},
		"over a small file":     {"large a; echo 1 > b", "mv a b"},
		"replaced by another":   {"large a", "mv a b; echo 1 > a"},
		"replaced by a folder":  {"large a", "mv a b; mkdir a; echo 1 > a/c"},
		"over a folder":         {repository + "mkdir -m 700 d; echo 1 > d/a", "rm -r d; mv project/.git d"},
		"a chain":               {"large a; large b", "mv b c; mv a b"},
		"with another mode":     {"large a", "mkdir d; mv a d/b; chmod 600 d/b"},
		"only another mode":     {"large a", "chmod 600 a"},
		"into what was renamed": {repository, "mv project/.git g; mv project/data g/data"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSite(t).roundTrip(c.setup, c.run)
		})
	}
}

func TestWhatIsLeftStaysAsItIs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setup, run, since string
		left              []string
	}{
		"changed since":        {"echo 1 > a", "echo 2 > a", "echo 3 > a", []string{"a:changed_since"}},
		"another mode since":   {"echo 1 > a", "echo 2 > a", "chmod 600 a", []string{"a:changed_since"}},
		"removed since":        {"echo 1 > a", "echo 2 > a", "rm a", []string{"a:changed_since"}},
		"made anew since":      {"echo 1 > a", "rm a", "echo 3 > a", []string{"a:changed_since"}},
		"put back since":       {"echo 1 > a", "echo 2 > a", "echo 1 > a", nil},
		"a folder filled":      {"", "mkdir -p d/e", "echo 1 > d/e/f", []string{"d/e:occupied", "d:occupied"}},
		"a folder for a file":  {"echo 1 > d", "rm d; mkdir d", "echo 1 > d/f", []string{"d:occupied"}},
		"a large file added":   {"", "mkdir d; large d/a", "", []string{"d/a:would_lose", "d:occupied"}},
		"a file made large":    {"echo 1 > a", "large a", "", []string{"a:would_lose"}},
		"a large file removed": {"large a", "rm a", "", []string{"a:not_kept"}},
		"a large file changed": {"large a", "echo 1 >> a", "", []string{"a:not_kept"}},
		"large files swapped":  {"large a; large b", "mv a c; mv b a; mv c b", "", []string{"a:occupied", "b:occupied"}},
		"moves in a circle": {
			"mkdir .git; mkfifo a", "mv a .git/b; mv .git a", "", []string{".git:occupied", "a/b:occupied", "a:occupied"},
		},
		"a large hard link": {"large a; ln a ../out/a", "chmod 600 a", "", []string{"a:would_lose"}},
		"a pipe":            {"", "mkfifo a", "", []string{"a:would_lose"}},
		"a .git added":      {"", "git init -q", "", []string{".git:would_lose"}},
		"a .git removed":    {"git init -q", "rm -r .git", "", []string{".git:not_kept"}},
		"a file above":      {"mkdir d; echo 1 > d/a", "rm d/a", "rmdir d; echo > d", []string{"d/a:no_folder"}},
		"a link above": {
			"mkdir d; echo 1 > d/a; echo 1 > d/b", "echo 2 > d/a; rm d/b; echo 1 > d/c", "mv d ../out; ln -s ../out/d d",
			[]string{"d/a:no_folder", "d/b:no_folder", "d/c:no_folder"},
		},
		"a link above, to inside": {
			"mkdir d; echo 1 > d/a", "echo 2 > d/a", "mv d e; ln -s e d", []string{"d/a:no_folder"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.sh("echo old > sound; " + c.setup)
			sound := s.tree()["sound"]
			run := s.run("echo new > sound; " + c.run)
			s.sh(c.since)
			before, want, outside := s.tree(), s.tree(), randomtree.Read(t, s.outside)
			want["sound"] = sound
			plan := s.plan(run.Run.RunID)
			s.must(plan.Apply(t.Context()))
			s.wantLeft(plan, c.left...)
			s.wantTree(want)
			s.wantRecorded(s.undos()[0], before, want)
			if changed := differences(outside, randomtree.Read(t, s.outside)); len(changed) > 0 {
				t.Errorf("changed %q outside", changed)
			}
		})
	}
}

func TestANewFolderIsNotTakenForTheOneWhoseInodeItGot(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("git init -q")
	run := s.run("sleep 0.02; rm -r .git; mkdir new; echo 1 > new/a")
	inode := s.stat("new").Sys().(*syscall.Stat_t).Ino
	reused := s.alter(func(name string, edit *checkpoint.Edit) {
		if name == ".git" {
			edit.Before.Stamp.Inode = inode
		}
	}, run)
	s.wantLeft(s.undo(reused.Run.RunID), ".git:not_kept")
	s.wantTree(tree{})
}

func TestAFolderThatCameFromNowhereOnRecordIsLeft(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("git init -q; mkdir src; echo 1 > src/a")
	want := s.tree()
	later := record.Run{Workspace: s.ws, StartedAt: time.Now().Add(time.Minute)}
	run := recorded.Run(t, s.state, later, func() { s.sh("mv .git old; git init -q; mv src src.old; mkdir src") })
	for path, entry := range s.tree() {
		if strings.HasPrefix(path, "old") {
			want[path] = entry
		}
	}
	s.wantLeft(s.undo(run.Run.ID), "old:uncertain")
	s.wantTree(want)
}

func TestAFileThatCameFromNowhereOnRecordIsLeft(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("for f in a b c d e f; do echo out $f > ../out/$f; done; echo 1 > over; echo 2 > own; large big")
	first := s.tree()
	time.Sleep(clockSlack + 50*time.Millisecond)
	run := s.run(`mv ../out/a a; mv ../out/b over; mkdir d; mv ../out/c d; echo more >> d/c; mv big b; mv ../out/d big
		ln ../out/e linked; cp -p ../out/f copied; mv own renamed`).Run.ID
	want := s.tree()
	want["own"] = first["own"]
	for _, name := range []string{"linked", "copied", "renamed"} {
		delete(want, name)
	}
	s.wantLeft(s.undo(run), "a:uncertain", "b:uncertain", "big:uncertain", "d/c:uncertain", "d:occupied", "over:uncertain")
	s.wantTree(want)
	plan, err := Prepare(t.Context(), s.state, Request{Run: run, Uncertain: true})
	s.must(err)
	s.must(plan.Apply(t.Context()))
	s.wantTree(first)
}

func TestTheLaterRunIsNamed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.run("echo 0 > a; echo 0 > b")
	run := s.run("echo 1 > a; echo 1 > b")
	later := s.run("echo 2 > a")
	s.sh("echo 3 > b")
	plan := s.undo(run.Run.RunID)
	s.wantLeft(plan, "a:changed_since", "b:changed_since")
	if !slices.Equal(plan.Left[0].Runs, []string{later.Run.RunID}) || plan.Left[1].Runs != nil {
		t.Errorf("got %v, want only a to name %s", plan.Left, later.Run.RunID)
	}
	s.wantLeft(s.undo(later.Run.RunID))
	s.wantLeft(s.undo(run.Run.RunID), "b:changed_since")
}

func TestAnothersWorkBetweenTwoEditsStays(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("echo 1 > a")
	early := s.run("echo 2 >> a")
	s.sh("echo theirs >> a")
	want := s.tree()
	both := s.alter(func(string, *checkpoint.Edit) {}, early, s.run("echo 3 >> a")).Run.RunID
	for range 2 {
		s.wantLeft(s.undo(both), "a:changed_between")
		s.wantTree(want)
	}
	s.sh("echo 1 > a")
	s.wantLeft(s.undo(both))
}

func TestWhatMayBeAnothersWorkNeedsAFlag(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("mkdir -m 750 d; echo 1 > d/own; echo 1 > d/shared; echo 1 > unsure")
	first := s.tree()
	run := s.alter(func(name string, edit *checkpoint.Edit) {
		edit.Unsure = name == "unsure"
		if name == "d" || name == "d/shared" {
			edit.Also = []string{"other"}
		}
	}, s.run("rm -r d unsure")).Run.RunID
	plan := s.undo(run)
	s.wantLeft(plan, "d/shared:uncertain", "unsure:uncertain")
	s.wantTree(tree{"d": first["d"], "d/own": first["d/own"]})
	if !slices.Equal(plan.Left[0].Runs, []string{"other"}) {
		t.Errorf("got %v, want the other run named", plan.Left[0])
	}
	plan, err := Prepare(t.Context(), s.state, Request{Run: run, Uncertain: true})
	s.must(err)
	s.must(plan.Apply(t.Context()))
	s.wantLeft(plan)
	s.wantTree(first)
}

func TestAFolderThatHasGoneSinceIsMadePrivate(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("mkdir -p d/e; echo 1 > d/e/a")
	run := s.run("rm d/e/a")
	s.sh("rm -r d")
	plan := s.undo(run.Run.RunID)
	s.wantLeft(plan)
	if got := s.tree(); got["d/e/a"].Content != "1\n" || got["d"].Mode.Perm() != 0o700 {
		t.Errorf("got %v", got)
	}
	s.wantLeft(s.undo(plan.UndoRunID))
	s.wantTree(tree{})
}

func TestWhatIsNoLongerKeptIsListed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("echo 1 > a")
	run := s.run("echo 2 > a")
	pruned := s.alter(func(_ string, edit *checkpoint.Edit) { edit.Before.Content[0]++ }, run)
	s.wantLeft(s.undo(pruned.Run.RunID), "a:pruned")
	s.must(os.RemoveAll(filepath.Dir(checkpoint.UndoLock(s.state).Path())))
	if plan := s.undo(run.Run.RunID); len(plan.Left) != 1 || plan.Left[0].Path != "a" {
		t.Errorf("with no store, got %s", outcome(plan))
	}
}

func TestWhatCannotBeKeptIsNotDisplaced(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("echo 1 > a")
	first := s.tree()
	run := s.alter(func(_ string, edit *checkpoint.Edit) {
		// The run's own content is stored nowhere.
		s.sh("head -c 300000 /dev/urandom > a")
		folder, err := openDir(s.ws)
		s.must(err)
		defer folder.close()
		edit.After, _ = folder.read("a")
	}, s.run("echo 2 > a")).Run.RunID
	second := s.tree()

	full, plan := s.store(), s.plan(run)
	full.SetLimits(checkpoint.Limits{Total: 200_000})
	job, err := plan.survey(t.Context(), full)
	s.must(err)
	job.book.Close()
	s.wantLeft(plan, "a:would_lose")
	if plan.Pending() {
		t.Error("it would go ahead")
	}

	plan = s.undo(run)
	s.wantTree(first)
	s.wantLeft(s.undo(plan.UndoRunID))
	s.wantTree(second)
}

func TestARestoredFileIsNewAndHasOneName(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("echo 1 > a; echo 1 > b; touch -t 200001010000 a b")
	first := s.tree()
	run := s.run("echo 2 > a; chmod 600 b; ln a b ../out")
	hasAttributes := xattr.Set(filepath.Join(s.ws, "a"), "user.note", []byte("mine")) == nil
	outside := randomtree.Read(t, s.outside)
	s.wantLeft(s.undo(run.Run.RunID))
	s.wantTree(first)
	if changed := differences(outside, randomtree.Read(t, s.outside)); len(changed) > 0 {
		t.Errorf("changed %q outside", changed)
	}
	if age := time.Since(s.stat("a").ModTime()); age > time.Hour {
		t.Errorf("it looks %v old", age)
	}
	if note, _ := xattr.Get(filepath.Join(s.ws, "a"), "user.note"); hasAttributes && string(note) != "mine" {
		t.Errorf("its attribute is %q", note)
	}
}

func TestAWorkspaceThatWasRemovedComesBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("mkdir d; echo 1 > d/a")
	first := s.tree()
	s.wantLeft(s.undo(s.run("cd ..; rm -r ws").Run.ID))
	s.wantTree(first)
}

func TestALeftOutTreeThatWasChangedIsListed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	run := s.run("echo 1 > a")
	run.Touched = []string{filepath.Join(s.ws, "node_modules")}
	runs.SumUp(t.Context(), s.store(), &run, ledger.Seen{})
	s.must(record.SaveRun(s.state, run))
	s.wantLeft(s.undo(run.Run.ID), "node_modules:not_kept")
}

func TestTheCallOfAKilledProcessIsUndoneToo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("echo 1 > a")
	first := s.tree()
	run := s.run("")
	run.Run.EndedAt = time.Time{}
	s.must(record.SaveRun(s.state, run))
	call := checkpoint.OpenCall{
		ID: "call", Run: run.Name(), By: checkpoint.ByCommand, Areas: []checkout.Area{{Dir: s.ws}}, From: time.Now(),
	}
	s.sh("echo 2 > a")
	call.Seen = time.Now()
	s.must(s.store().Record(t.Context(), checkpoint.Entry{Opened: []checkpoint.OpenCall{call}}))
	s.wantLeft(s.undo(run.Run.ID))
	s.wantTree(first)
}

func TestTheUndoIsARun(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	run := s.run("echo 1 > a")
	plan := s.undo(run.Run.ID)
	undo := s.undos()[0]
	want := []record.Change{{Path: "a", Change: "removed", By: checkpoint.ByUndo}}
	if got := undo.Run; got.RunID != plan.UndoRunID || got.Undoes != run.Run.ID || got.Workspace != s.ws ||
		got.Caller == "" || got.Agent != "" || len(got.Uncertain) > 0 || fmt.Sprint(got.Changed) != fmt.Sprint(want) {
		t.Errorf("got %+v", got)
	}
	if undo.Name() <= run.Name() || record.IsHeld(s.state, undo) {
		t.Error("it is not the newest, or is still held")
	}
}
