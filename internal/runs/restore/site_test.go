//go:build unix

package restore

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/randomtree"
	"github.com/remit/remit/internal/testenv/recorded"
)

// site is a state directory, with a workspace and a folder outside it.
type site struct {
	*testing.T
	state       statedir.State
	ws, outside string
}

func newSite(t *testing.T) site {
	root := testenv.Root(t)
	s := site{t, statedir.State{Dir: filepath.Join(root, "state")}, filepath.Join(root, "ws"), filepath.Join(root, "out")}
	for _, dir := range []string{s.state.Dir, s.ws, s.outside} {
		s.must(os.Mkdir(dir, 0o755))
	}
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// sh runs commands in the workspace. `large F` makes a file that is too large to be kept.
func (s site) sh(script string) {
	s.Helper()
	const large = `large() { printf %%s "$1" > "$1"; dd if=/dev/null of="$1" bs=1 seek=%d 2>/dev/null; }; `
	cmd := exec.Command("sh", "-ec", "umask 022; "+fmt.Sprintf(large, checkpoint.MaxFileBytes+1)+script)
	cmd.Dir, cmd.Env = s.ws, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.outside, "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (s site) run(script string) record.RunFile {
	s.Helper()
	return recorded.Run(s, s.state, record.Run{Workspace: s.ws}, func() { s.sh(script) })
}

func (s site) store() *checkpoint.Store {
	store, err := checkpoint.Open(s.Context(), s.state)
	s.must(err)
	s.Cleanup(func() { store.Close() })
	return store
}

// alter gives a new run, with the edits of others as change has made them.
func (s site) alter(change func(name string, edit *checkpoint.Edit), from ...record.RunFile) record.RunFile {
	store := s.store()
	file := recorded.Run(s, s.state, record.Run{Workspace: s.ws, StartedAt: from[0].Run.StartedAt}, func() {})
	for _, run := range from {
		edits, err := store.Edits(s.Context(), run.Name())
		s.must(err)
		for i := range edits {
			change(run.Run.Short(edits[i].Path), &edits[i])
		}
		s.must(store.Record(s.Context(), checkpoint.Entry{Edits: map[string][]checkpoint.Edit{file.Name(): edits}}))
	}
	return file
}

func (s site) plan(run string) *Plan {
	s.Helper()
	plan, err := Prepare(s.Context(), s.state, Request{Run: run, Caller: "operator"})
	s.must(err)
	return plan
}

func (s site) apply(run string) *Plan {
	s.Helper()
	plan := s.plan(run)
	if plan.Pending() {
		s.must(plan.Apply(s.Context()))
	}
	return plan
}

// undo also holds the plan to what was then done.
func (s site) undo(run string) *Plan {
	s.Helper()
	plan := s.plan(run)
	planned, resumed := outcome(plan), plan.Resumed
	if plan.Pending() {
		s.must(plan.Apply(s.Context()))
	}
	if done := outcome(plan); done != planned && !resumed {
		s.Errorf("planned %s\nand did %s", planned, done)
	}
	return plan
}

func outcome(plan *Plan) string { return fmt.Sprintf("%q, leaving %q", plan.Restored, plan.Left) }

// wantLeft takes each as PATH:REASON.
func (s site) wantLeft(plan *Plan, want ...string) {
	s.Helper()
	var got []string
	for _, left := range plan.Left {
		got = append(got, left.Path+":"+string(left.Reason))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) || plan.Complete() != (len(want) == 0) {
		s.Errorf("left %q (complete: %v, refusal: %v), want %q", plan.Left, plan.Complete(), plan.Refusal, want)
	}
}

type tree = map[string]randomtree.Entry

func (s site) tree() tree { return randomtree.Read(s, s.ws) }

func (s site) wantTree(want tree) {
	s.Helper()
	if different := differences(s.tree(), want); len(different) > 0 {
		s.Fatalf("these are not as they should be: %q", different)
	}
}

func differences(a, b tree) (paths []string) {
	both := maps.Clone(a)
	maps.Copy(both, b)
	for path := range both {
		inA, isInA := a[path]
		inB, isInB := b[path]
		if inA != inB || isInA != isInB {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (s site) stat(name string) fs.FileInfo {
	info, err := os.Lstat(filepath.Join(s.ws, name))
	s.must(err)
	return info
}

// undos gives the runs that are undos, newest first.
func (s site) undos() []record.RunFile {
	files, _, err := record.Runs(s.state)
	s.must(err)
	return slices.DeleteFunc(files, func(file record.RunFile) bool { return file.Run.Trigger != record.TriggerUndo })
}

// wantRecorded holds an undo's edits to the paths that differ.
func (s site) wantRecorded(undo record.RunFile, from, to tree) {
	s.Helper()
	edits, err := s.store().Edits(s.Context(), undo.Name())
	s.must(err)
	var got []string
	for _, edit := range edits {
		got = append(got, undo.Run.Short(edit.Path))
	}
	if want := differences(from, to); !slices.Equal(got, want) || undo.Unfinished() {
		s.Errorf("the undo (unfinished: %v) has edits at %q, want %q", undo.Unfinished(), got, want)
	}
}

// interfering does something when it is asked for its error the nth time, as an undo does between its steps.
type interfering struct {
	context.Context
	left atomic.Int64
	do   func()
	// anywhere also counts the questions of the database, which come from other goroutines too.
	anywhere bool
}

func atMoment(ctx context.Context, n int, do func()) *interfering {
	c := &interfering{Context: ctx, do: do}
	c.left.Store(int64(n))
	return c
}

func (c *interfering) Err() error {
	_, caller, _, _ := runtime.Caller(1)
	if (c.anywhere || filepath.Base(filepath.Dir(caller)) == "restore") && c.left.Add(-1) == 0 {
		c.do()
	}
	return c.Context.Err()
}

func (c *interfering) came() bool { return c.left.Load() <= 0 }

// asUser runs a test again as a user whom permissions bind. It is true in that run.
func asUser(t *testing.T) bool {
	if os.Geteuid() != 0 {
		return true
	}
	againAsUser(t)
	return false
}

func againAsUser(t *testing.T, variables ...string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), variables...)
	got := testenv.Run(t, testenv.AsUser(t, cmd))
	if got.Exit != 0 || !strings.Contains(got.Stdout, "--- PASS") {
		t.Error(got.Stdout, got.Stderr)
	}
}
