//go:build slow

package migrate

import (
	"errors"
	"net/url"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

func TestAnotherProcessWithADatabaseStopsTheRun(t *testing.T) {
	t.Parallel()
	start := mixedState(t, true)
	want := start.undisturbed()
	for _, c := range []struct{ file, statement string }{
		{sidecarDB, "SELECT 1"}, {flowsDB, "SELECT 1"}, {tasksDB, "SELECT 1"}, {sharedDB, "SELECT 1"}, {boardDB, "SELECT 1"},
		{"agents/main/agent/openclaw-agent.sqlite", "PRAGMA journal_mode = WAL; CREATE TABLE t (c)"},
		{boardDB, "BEGIN IMMEDIATE"},
		{tasksDB, "PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE"},
	} {
		in := start.clone(t)
		rival := in.open(c.file)
		_, err := rival.ExecContext(t.Context(), c.statement)
		check(t, err)
		in.refuses(in.fixCommand(), "in use", in.path(c.file))
		equal(t, "began to write", exists(in.path("remit")), false)
		check(t, rival.Close())
		in.finishes(want)
	}
}

func TestAGatewayShowsByADatabaseThatIsLeftOut(t *testing.T) {
	t.Parallel()
	in := mixedState(t, false)
	in.exec(sharedDB, "PRAGMA user_version = 99")
	defer in.open(sharedDB).Close()
	in.refuses(in.fixCommand(), "in use", in.path(sharedDB))
}

func TestNoDoctorOrGatewayStartsMidway(t *testing.T) {
	t.Parallel()
	in := mixedState(t, false)
	want := in.undisturbed()
	r := &run{}
	r.before = func(step string) error {
		if r.session != nil {
			_, err := r.state.HoldGuard(t.Context())
			equal(t, "the guard is held before: "+step, errors.Is(err, ErrInUse), true)
		}
		if step == "read back" {
			in.refuses(in.fixCommand(), "in use")
		}
		return nil
	}
	_, err := execute(t.Context(), in.options(), r)
	check(t, err)
	in.finishes(want)
}

func TestTwoDoctorsAtOnce(t *testing.T) {
	t.Parallel()
	start := mixedState(t, false)
	want := start.undisturbed()
	for range 5 {
		in := start.clone(t)
		doctors := []*exec.Cmd{in.fixCommand(), in.fixCommand()}
		for _, cmd := range doctors {
			cmd.Stderr = &strings.Builder{}
			check(t, cmd.Start())
		}
		for _, cmd := range doctors {
			if err := cmd.Wait(); err != nil {
				said := cmd.Stderr.(*strings.Builder).String()
				equal(t, "refused clearly: "+said, cmd.ProcessState.ExitCode() == 2 && strings.Contains(said, "in use"), true)
			}
		}
		in.finishes(want)
	}
}

// A release with no guard can still create a database that the run is building.
func TestABoardCreatedMidwayIsKept(t *testing.T) {
	t.Parallel()
	in := mixedState(t, false)
	board := func(in install) {
		testenv.CopyDir(t, testenv.Testdata("migrate", "target-exists", "state", "plugins"), in.path("plugins"))
	}
	twin := in.clone(t)
	board(twin)
	equal(t, "refused", errors.Is(in.applyAt("commit the board", func(*run) { board(in) }), ErrInUse), true)
	in.finishes(twin.undisturbed())
}

func TestARowIsRetiredOnlyAsItWasRead(t *testing.T) {
	const edit = `UPDATE plugin_state_entries SET value_json = json_set(value_json, '$.card.title', ` +
		`'edited') WHERE entry_key = 'own0'`
	write := func(in install, query url.Values) error {
		db, err := sqlite.Open(in.t.Context(), in.path(sidecarDB), query)
		if err != nil {
			return err
		}
		_, err = db.ExecContext(in.t.Context(), edit)
		return errors.Join(err, db.Close())
	}
	t.Run("an edit after the survey is migrated", func(t *testing.T) {
		in := mixedState(t, false)
		check(t, in.applyAt("hold the Gateway guard", func(*run) { check(t, write(in, nil)) }))
		equal(t, "title", in.text(boardDB, "SELECT title FROM workboard_cards WHERE id = 'own0'"), "edited")
	})
	t.Run("a later one is shut out", func(t *testing.T) {
		in := mixedState(t, false)
		check(t, in.applyAt("read back", func(*run) {
			equal(t, "busy", sqlite.HasCode(write(in, nil), sqlitelib.SQLITE_BUSY), true)
		}))
	})
	for _, step := range []string{"read back", "retire the sidecar's entries"} {
		t.Run("one that ignores locks is kept: "+step, func(t *testing.T) {
			in := mixedState(t, false)
			unbound := url.Values{"vfs": {"unix-none"}, "_pragma": {"locking_mode(EXCLUSIVE)"}}
			if runtime.GOOS == "windows" {
				unbound.Set("vfs", "win32-none")
			}
			equal(t, "refused", errors.Is(in.applyAt(step, func(*run) { check(t, write(in, unbound)) }), ErrInUse), true)
			_, err := Apply(t.Context(), in.options())
			check(t, err)
			equal(
				t, "held",
				in.text(boardDB, "SELECT CAST(original AS TEXT) ->> '$.card.title' FROM remit_held_v1 WHERE record_key = 'own0'"),
				"edited",
			)
		})
	}
}
