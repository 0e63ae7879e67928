//go:build unix

package exclusive_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
	"github.com/remit/remit/internal/testenv/damage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyState(t *testing.T) statedir.State {
	return statedir.State{Dir: t.TempDir(), Env: map[string]string{"TMPDIR": t.TempDir()}}
}

func create(t *testing.T, state statedir.State, name string) string {
	must(t, sqlite.CreateEmpty(state.Path(name)))
	damage.ExecSQL(t, state.Path(name), "PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
	return state.Path(name)
}

// begins wants a session to begin, or to fail with this error.
func begins(t *testing.T, state statedir.State, want error, leave ...string) {
	t.Helper()
	session, err := exclusive.Begin(t.Context(), state, leave...)
	if err == nil {
		must(t, session.Close())
	}
	if !errors.Is(err, want) {
		t.Errorf("Begin: %v, want %v", err, want)
	}
}

func TestASessionShutsOthersOutUntilItCloses(t *testing.T) {
	state := emptyState(t)
	path := create(t, state, statedir.SharedDB)
	session, err := exclusive.Begin(t.Context(), state)
	must(t, err)
	begins(t, state, statedir.ErrInUse, statedir.SharedDB)
	if _, err := statedir.LockDB(t.Context(), path); !errors.Is(err, statedir.ErrInUse) {
		t.Errorf("a second lock on a database that the session never asked for: %v", err)
	}
	must(t, session.Close())
	begins(t, state, nil)
}

func TestAnIdleReaderInAnotherProcessIsNoticed(t *testing.T) {
	if path := os.Getenv("REMIT_TEST_HOLD"); path != "" {
		db, err := sqlite.Open(t.Context(), path, nil)
		must(t, err)
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "SELECT * FROM t")
		must(t, err)
		fmt.Println("open")
		_, _ = io.ReadAll(os.Stdin)
		return
	}
	for _, name := range []string{statedir.SharedDB, statedir.FlowsSidecar, "agents/main/agent/openclaw-agent.sqlite"} {
		state := emptyState(t)
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = []string{"REMIT_TEST_HOLD=" + create(t, state, name)}
		stdin, err := child.StdinPipe()
		must(t, err)
		stdout, err := child.StdoutPipe()
		must(t, errors.Join(err, child.Start()))
		if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "open\n" {
			t.Fatalf("%s: the reader printed %q, %v", name, line, err)
		}
		begins(t, state, statedir.ErrInUse, statedir.FlowsSidecar)
		must(t, errors.Join(stdin.Close(), child.Wait()))
		begins(t, state, nil, statedir.FlowsSidecar)
	}
}

func TestOpenRefusesWhatIsMissingOrNewer(t *testing.T) {
	for version, want := range map[int]error{flows.NewestSchema: nil, flows.NewestSchema + 1: statedir.ErrNewer} {
		state := emptyState(t)
		damage.ExecSQL(t, create(t, state, statedir.SharedDB), fmt.Sprint("PRAGMA user_version = ", version))
		session, err := exclusive.Begin(t.Context(), state)
		must(t, err)
		for name, want := range map[string]error{statedir.SharedDB: want, statedir.BoardDB: fs.ErrNotExist} {
			if _, err := session.Open(t.Context(), name); !errors.Is(err, want) {
				t.Errorf("%s beside version %d: %v, want %v", name, version, err, want)
			}
		}
		must(t, session.Close())
	}
}

func TestOnlyASymlinkThatStaysInsideIsFollowed(t *testing.T) {
	const name = statedir.SharedDB
	for _, link := range []string{filepath.Dir(name), name, name + "-wal", name + "-shm", name + "-journal", backup.Dir} {
		for _, place := range []string{"inside", "outside", "nowhere"} {
			state := emptyState(t)
			target := map[string]string{"inside": state.Dir, "outside": t.TempDir(), "nowhere": state.Path("gone")}[place]
			must(t, errors.Join(os.MkdirAll(filepath.Dir(state.Path(link)), 0o700), os.Symlink(target, state.Path(link))))
			want := statedir.ErrOutside
			if place == "inside" {
				want = nil
			}
			if link == backup.Dir {
				begins(t, state, want)
			} else if err := state.CheckInside(name); !errors.Is(err, want) {
				t.Errorf("%s leads %s: %v", link, place, err)
			}
		}
	}
}
