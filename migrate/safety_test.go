package migrate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/testenv"
)

func TestAnUnusableDatabaseStopsOnlyItsOwnRecords(t *testing.T) {
	damage := func(name string, change func([]byte) []byte) func(install) {
		return func(in install) {
			content, err := os.ReadFile(in.path(name))
			check(in.t, err)
			in.write(name, change(content))
		}
	}
	for _, c := range []struct {
		name, file, code, moved string
		spoil                   func(install)
	}{
		{
			"truncated", tasksDB, "corrupt", "workboard.cards flow_runs",
			damage(tasksDB, func(b []byte) []byte { return b[:9000] }),
		},
		{"overwritten page", sidecarDB, "corrupt", "flow_runs task_runs task_delivery_state",
			damage(sidecarDB, func(b []byte) []byte {
				copy(b[4096:], bytes.Repeat([]byte{0xff}, 4096))
				return b
			})},
		{
			"not a database", boardDB, "corrupt", "flow_runs task_runs task_delivery_state",
			func(in install) { in.write(boardDB, bytes.Repeat([]byte("text"), 500)) },
		},
		{
			"newer shared database", sharedDB, "newer_schema", "workboard.cards",
			func(in install) { in.exec(sharedDB, "PRAGMA user_version = 19") },
		},
		{"newer board", boardDB, "newer_schema", "flow_runs task_runs task_delivery_state", func(in install) {
			in.exec(boardDB,
				"CREATE TABLE workboard_schema_migrations (id); INSERT INTO workboard_schema_migrations VALUES ('schema-4')")
		}},
		{"symlink", boardDB, "outside_state", "flow_runs task_runs task_delivery_state", func(in install) {
			testenv.Need(in.t, os.Symlink(in.t.TempDir(), in.path("plugins")) == nil, "symlinks")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			in := copyCase(t, "flows-no-shared-db")
			c.spoil(in)
			before := in.files()[in.path(c.file)]
			result := in.migrate()
			equal(t, "problems", len(result.Problems), 1)
			equal(t, "problem", result.Problems[0].File+" "+result.Problems[0].Code, c.file+" "+c.code)
			equal(t, "the file", in.files()[in.path(c.file)], before)
			var moved []string
			for _, tally := range result.Sources {
				moved = append(moved, tally.Source)
			}
			equal(t, "moved", strings.Join(moved, " "), c.moved)
		})
	}
}

func TestAnIdleConnectionShowsAHiddenGateway(t *testing.T) {
	in := copyCase(t, "flows-no-shared-db")
	gateway := in.open(tasksDB)
	_, err := Apply(t.Context(), in.options())
	equal(t, "refused", errors.Is(err, ErrInUse), true)
	equal(t, "wrote", exists(in.path(sharedDB)), false)
	check(t, gateway.Close())
	in.meets("flows-no-shared-db", in.migrate())
}

func TestNobodyGetsInDuringARun(t *testing.T) {
	in := copyCase(t, "sidecar-and-shared")
	r := &run{}
	r.before = func(step string) error {
		if step != "back up" && step != "retire the shared database's entries" {
			return nil
		}
		_, err := r.state.HoldGuard(t.Context())
		equal(t, "the guard is held before: "+step, errors.Is(err, ErrInUse), true)
		for _, name := range []string{sidecarDB, sharedDB} {
			if _, err := sqlite.Open(t.Context(), in.path(name), nil); err == nil {
				t.Errorf("%s could be opened before: %s", name, step)
			}
		}
		return nil
	}
	_, err := execute(t.Context(), in.options(), r)
	check(t, err)
}

func TestAFailedReadBackRetiresNothing(t *testing.T) {
	in := copyCase(t, "shared-session")
	r := &run{}
	r.before = func(step string) error {
		if step == "read back" {
			return r.board.exec(t.Context(), "UPDATE workboard_card_attempts SET status = 'other' WHERE rowid = 2")
		}
		return nil
	}
	if _, err := execute(t.Context(), in.options(), r); err == nil ||
		!strings.Contains(err.Error(), "workboard_card_attempts") {
		t.Fatalf("error %v", err)
	}
	equal(t, "entries", len(in.entries("true")), 3)
}

func TestNothingIsCommittedUnlessTheBackupIsOnDisk(t *testing.T) {
	t.Parallel()
	for _, withBoard := range []bool{false, true} {
		in := mixedState(t, withBoard)
		before := in.allRows()
		err := in.applyAt("move the Workboard entries", func(*run) {
			check(t, os.RemoveAll(in.path(backup.Dir)))
		})
		equal(t, fmt.Sprint("the backup is blamed: ", err), strings.Contains(fmt.Sprint(err), "back up: "), true)
		equal(t, "there is a board", exists(in.path(boardDB)), withBoard)
		equal(t, "rows", in.allRows(), before)
	}
}

func TestBackupHoldsTheStateBefore(t *testing.T) {
	in, original := copyCase(t, "sidecar-and-shared"), copyCase(t, "sidecar-and-shared")
	saved := install{t, in.migrate().Backup}
	text, err := os.ReadFile(saved.path("manifest.json"))
	check(t, err)
	var manifest backup.Manifest
	check(t, json.Unmarshal(text, &manifest))
	equal(t, "version and files", [2]int{manifest.Version, len(manifest.Files)}, [2]int{1, 3})
	equal(t, "the board is recorded as new", manifest.Files[2].Path+manifest.Files[2].Copy, boardDB)
	sums := saved.files()
	for _, file := range manifest.Files[:2] {
		equal(t, "checksum", fmt.Sprintf("%x", sums[saved.path(file.Copy)]), file.SHA256)
		equal(t, "tables", file.Tables, []string{"plugin_state_entries"})
		const all = "SELECT * FROM plugin_state_entries"
		equal(t, "entries", saved.query(file.Copy, all), original.query(file.Path, all))
	}
	for _, path := range []string{
		in.path("remit"), in.path(boardDB), filepath.Dir(in.path(boardDB)), saved.path(manifest.Files[0].Copy),
	} {
		info, err := os.Stat(path)
		check(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}
