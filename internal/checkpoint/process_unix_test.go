//go:build unix

package checkpoint

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

const childState, childRun = "REMIT_TEST_CHILD_STATE", "REMIT_TEST_CHILD_RUN"

// again runs the same test in another process, in which [inChild] is true.
func again(t *testing.T, state statedir.State, run string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childState+"="+state.Dir, childRun+"="+run)
	return cmd
}

func inChild() (statedir.State, bool) {
	return statedir.State{Dir: os.Getenv(childState)}, os.Getenv(childState) != ""
}

// writeForEver prints the number of each entry once it is stored, and prunes an old content that nothing names.
func writeForEver(t *testing.T, state statedir.State, run string) {
	s, ctx := open(t, state), t.Context()
	a := &aging{Store: s}
	s.now = a.clock
	limits := DefaultLimits
	limits.Every = 0
	s.SetLimits(limits)
	for i := 1; ; i++ {
		seed := os.Getpid()<<16 + i
		a.wait(-time.Hour)
		keep(t, s, noise(-seed, pieceBytes+1))
		a.wait(time.Hour)
		kept := keep(t, s, noise(seed, i%3*pieceBytes*2/3+10))
		check(t, s.Record(ctx, Entry{
			Edits:    map[string][]Edit{run: {edit(fmt.Sprintf("/%06d", i), State{}, kept)}},
			Listings: []Listing{{Folder: run, Entries: []Named{{strconv.Itoa(i), kept}}}},
		}))
		fmt.Println(i)
		check(t, s.Prune(ctx, func(string) bool { return true }))
	}
}

func TestTwoWritersThatAreKilledLoseNothing(t *testing.T) {
	if state, child := inChild(); child {
		writeForEver(t, state, os.Getenv(childRun))
	}
	state, ctx := newState(t), t.Context()
	told := map[string]int{}
	for round := range 8 {
		children, outputs := map[string]*exec.Cmd{}, map[string]*bufio.Scanner{}
		for _, run := range []string{fmt.Sprint("a", round), fmt.Sprint("b", round)} {
			children[run] = again(t, state, run)
			outputs[run] = bufio.NewScanner(must(children[run].StdoutPipe()))
			check(t, children[run].Start())
			t.Cleanup(func() { _ = children[run].Process.Kill() })
		}
		for run, output := range outputs {
			// The first rounds end while the store is being made.
			for range round - 2 {
				equal(t, output.Scan(), true)
			}
			time.Sleep(time.Duration(round+1) * 3 * time.Millisecond)
			check(t, children[run].Process.Kill())
			for told[run] = max(0, round-2); output.Scan(); {
				told[run]++
			}
			equal(t, children[run].Wait().Error(), "signal: killed")
		}
	}
	s := open(t, state)
	equal(t, hostpath.Exists(s.beside(setAsideName)), false)
	equal(t, must(sqlite.Texts(ctx, s.db, "PRAGMA integrity_check")), []string{"ok"})
	for run, count := range told {
		edits := must(s.Edits(ctx, run))
		equal(t, len(edits) >= count, true)
		for _, edit := range edits {
			must(s.Content(ctx, edit.After.Content))
		}
		if listings := listingsOf(t, s, run); len(edits)+len(listings) > 0 {
			equal(t, listings[0].Entries[0].Name, strconv.Itoa(len(edits)))
		}
	}
	for _, id := range must(sqlite.Texts(ctx, s.db, "SELECT id FROM contents WHERE split")) {
		must(s.Content(ctx, ID([]byte(id))))
	}
}

func TestTheStoreIsItsOwnersAlone(t *testing.T) {
	if state, child := inChild(); child {
		s := open(t, state)
		recordEdits(t, s, "owner", edit("/a", State{}, file("a")))
		equal(t, must(UndoLock(state).TryLock()), true)
		for name, gap := range map[string]Gap{"closed": Unreadable, "shut/file": Unreadable, "open": 0} {
			got := s.Capture(t.Context(), state.Path(name))
			equal(t, got.Kind == File && got.Gap == gap, true)
		}
		return
	}
	state := statedir.State{Dir: must(filepath.EvalSymlinks(testenv.Root(t)))}
	check(t, os.WriteFile(state.Path("closed"), nil, 0))
	check(t, os.WriteFile(state.Path("open"), nil, 0o400))
	check(t, os.Mkdir(state.Path("shut"), 0))
	owner := testenv.AsUser(t, again(t, state, ""), state.Dir)
	uid, _, _ := fileowner.IDs(must(os.Stat(state.Dir)))
	private := func() (names []string) {
		check(t, filepath.Walk(state.Path(statedir.RemitDir), func(_ string, info fs.FileInfo, err error) error {
			got, _, _ := fileowner.IDs(info)
			if got != uid || info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s is %v, of user %d", info.Name(), info.Mode(), got)
			}
			names = append(names, info.Name())
			return err
		}))
		return names
	}
	s := open(t, state)
	recordEdits(t, s, "first", edit("/a", State{}, file("a")))
	private()
	if output, err := owner.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	check(t, s.Close())
	before := private()
	reader := must(OpenToRead(t.Context(), state))
	equal(t, must(reader.RunsAt(t.Context(), "/a")), []string{"first", "owner"})
	private()
	check(t, reader.Close())
	equal(t, private(), before)
}
