package migrate

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/testenv"
)

// mixedState gives every step work: entries in both stores, each with a copy that the other
// supersedes, records to hold, flows and tasks. With a board, it is an upgrade that failed midway.
func mixedState(t testing.TB, withBoard bool) install {
	in := install{t, testenv.Root(t) + "/state"}
	testenv.CopyDir(t, testenv.Testdata("migrate", "flows-no-shared-db", "state"), in.dir)
	in.exec(sharedDB, "PRAGMA journal_mode = WAL")
	const attempt = `,"metadata":{"attempts":[{"id":"same","status":"failed","startedAt":1}]}`
	for i, name := range []string{sidecarDB, sharedDB} {
		in.put(name, cardsSource, fmt.Sprint("own", i), cardEntry(fmt.Sprint("own", i), attempt), 5)
		in.put(name, cardsSource, "later-shared", cardEntry("later-shared", fmt.Sprintf(`,"notes":%q`, name)), 10+i)
		in.put(name, cardsSource, "later-sidecar", cardEntry("later-sidecar", fmt.Sprintf(`,"notes":%q`, name)), 10-i)
		in.put(name, cardsSource, fmt.Sprint("broken", i), "{", 5)
	}
	in.exec(flowsDB, "UPDATE flow_runs SET status = 'odd' WHERE rowid = 1")
	if withBoard {
		testenv.CopyDir(t, testenv.Testdata("migrate", "target-exists", "state", "plugins"), in.path("plugins"))
		in.exec(sidecarDB, "INSERT INTO plugin_state_entries VALUES ('other', 'n', 'k', '1', 1, NULL)")
	}
	return in
}

func (in install) clone(t testing.TB) install {
	twin := install{t, testenv.Root(t) + "/state"}
	testenv.CopyDir(t, in.dir, twin.dir)
	return twin
}

// allRows gives the rows of every database that OpenClaw would open, less the times of the run.
func (in install) allRows() map[string][]string {
	all := map[string][]string{}
	for _, name := range []string{sidecarDB, flowsDB, tasksDB, sharedDB, boardDB} {
		if !exists(in.path(name)) {
			continue
		}
		equal(in.t, "the integrity of "+name, in.text(name, "PRAGMA integrity_check"), "ok")
		for table := range strings.FieldsSeq(in.text(name, "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
			rows := in.query(name, "SELECT * FROM "+table)
			for _, row := range rows {
				delete(row, "held_at")
				delete(row, "applied_at")
			}
			all[name+" "+table] = sortedJSON(in.t, rows)
		}
	}
	return all
}

// undisturbed gives the rows that one run makes of a copy of the state.
func (in install) undisturbed() map[string][]string {
	twin := in.clone(in.t)
	twin.migrate()
	return twin.allRows()
}

// finishes wants the next run to end with these rows, and with nothing half made lying about.
func (in install) finishes(want map[string][]string) {
	in.t.Helper()
	result, err := Apply(in.t.Context(), in.options())
	check(in.t, err)
	equal(in.t, "problems", result.Problems, []Problem{})
	equal(in.t, "rows", in.allRows(), want)
	for path := range in.files() {
		if strings.Contains(path, backup.StagingSuffix) || strings.Contains(path, ".partial") {
			in.t.Errorf("%s is left", path)
		}
	}
}

func (in install) environ() []string {
	return append(in.options().Environ, "OPENCLAW_STATE_DIR="+in.dir, "DOCKER_HOST=unix://"+in.path("../no-engine.sock"),
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", testenv.FreePort(in.t)))
}

// fixCommand is doctor --fix of the built binary.
func (in install) fixCommand() *exec.Cmd {
	cmd := exec.Command(testenv.Binary(in.t), "doctor", "--fix")
	cmd.Env = in.environ()
	return cmd
}

// refuses wants exit 2, and each of the words on stderr.
func (in install) refuses(cmd *exec.Cmd, words ...string) {
	in.t.Helper()
	result := testenv.Run(in.t, cmd)
	for _, word := range words {
		if result.Exit != 2 || !strings.Contains(result.Stderr, word) {
			in.t.Fatalf("exit %d, want 2 and %q\n%s%s", result.Exit, word, result.Stdout, result.Stderr)
		}
	}
}

// applyAt runs the migration, and calls do just before one step.
func (in install) applyAt(step string, do func(*run)) error {
	r := &run{}
	r.before = func(at string) error {
		if at == step {
			do(r)
		}
		return nil
	}
	_, err := execute(in.t.Context(), in.options(), r)
	return err
}
