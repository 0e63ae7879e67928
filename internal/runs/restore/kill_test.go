//go:build unix && slow

package restore

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

const (
	killSetup = `echo 1 > changed; echo 1 > was-file; mkdir was-folder shut gone; echo 1 > was-folder/a; ln -s a link
		echo 1 > shut/a; echo 1 > gone/a; chmod 555 shut; chmod 500 gone; mkdir .git; echo 1 > .git/HEAD; mkdir mode`
	killRun = `echo 2 > changed; rm was-file; mkdir was-file; echo 1 > was-file/a; rm -r was-folder; echo 1 > was-folder
		ln -sfn b link; echo 2 > shut/a; chmod 700 gone; rm -r gone; mkdir new; mv .git new; echo 1 > new/a
		chmod 500 new; echo 1 > mode/a; chmod 500 mode`
)

// TestKilledUndo is the process that is killed.
func TestKilledUndo(t *testing.T) {
	task := strings.Split(os.Getenv("REMIT_TEST_KILLED_UNDO"), "\n")
	if len(task) != 3 {
		t.Skip("another test runs it")
	}
	s := site{T: t, state: statedir.State{Dir: task[0]}}
	moment, err := strconv.Atoi(task[2])
	s.must(err)
	ctx := atMoment(t.Context(), moment, func() {
		s.must(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		select {}
	})
	ctx.anywhere = true
	s.must(s.plan(task[1]).Apply(ctx))
}

// kill is false if the undo was over before that moment.
func (s site) kill(run string, moment int) bool {
	self, err := os.Executable()
	s.must(err)
	cmd := exec.Command(self, "-test.run=^TestKilledUndo$")
	cmd.Env = []string{"REMIT_TEST_KILLED_UNDO=" + s.state.Dir + "\n" + run + "\n" + strconv.Itoa(moment)}
	got := testenv.Run(s, cmd)
	if got.Exit > 0 {
		s.Fatal(got.Stdout, got.Stderr)
	}
	return got.Exit < 0
}

// afterEachKill gives a check the trees from before and after the run.
func afterEachKill(t *testing.T, check func(s site, run string, moment int, first, second tree)) {
	t.Parallel()
	if !asUser(t) {
		return
	}
	s := newSite(t)
	defer s.sh("chmod -R u+rwx .")
	halfDone := 0
	for moment := 1; !t.Failed(); moment++ {
		s.sh("chmod -R u+rwx .; rm -rf ./* .git ../state/remit/runs; " + killSetup)
		first := s.tree()
		run := s.run(killRun).Run.RunID
		second := s.tree()
		for s.kill(run, moment) && len(s.undos()) == 0 {
			s.wantTree(second)
			moment++
		}
		if !s.undos()[0].Unfinished() {
			break
		}
		if len(differences(s.tree(), first)) > 0 && len(differences(s.tree(), second)) > 0 {
			halfDone++
		}
		check(s, run, moment, first, second)
	}
	if halfDone < 20 {
		t.Errorf("only %d kills left it half done", halfDone)
	}
}

// makeWay does what an undo that was killed with its draft in hand would have done next.
func (s site) makeWay(first tree) {
	draft, err := os.Lstat(filepath.Join(s.ws, draftName(s.undos()[0])))
	for _, name := range []string{"was-file", "was-folder"} {
		if err == nil && draft.IsDir() == first[name].Mode.IsDir() && s.stat(name).IsDir() != draft.IsDir() {
			_ = os.Remove(filepath.Join(s.ws, name)) // a folder that is not empty yet stays
		}
	}
}

func TestTheNextUndoFinishesOneThatWasKilled(t *testing.T) {
	afterEachKill(t, func(s site, run string, moment int, first, second tree) {
		s.makeWay(first)
		s.kill(run, moment+moment%20)
		s.wantLeft(s.undo(run))
		s.wantTree(first)
		undos := s.undos()
		if len(undos) != 1 || undos[0].Unfinished() {
			s.Fatalf("at moment %d, there are %d undos", moment, len(undos))
		}
		s.wantLeft(s.undo(undos[0].Run.RunID))
		s.wantTree(second)
	})
}

func TestAnUndoThatWasKilledCanBeUndone(t *testing.T) {
	afterEachKill(t, func(s site, run string, _ int, first, second tree) {
		s.makeWay(first)
		s.wantLeft(s.undo(s.undos()[0].Run.RunID))
		s.wantTree(second)
		s.wantLeft(s.undo(run))
		s.wantTree(first)
	})
}
