//go:build slow

package doctor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

// rewindable is a state directory whose runs are undone.
type rewindable struct {
	*testing.T
	doctor.Options
}

func newRewindable(t *testing.T, from ...string) rewindable {
	root := t.TempDir()
	testenv.CopyDir(t, testenv.Testdata(from...), root+"/state #1")
	return rewindable{t, doctor.Options{StateDir: root + "/state #1", Environ: []string{"HOME=" + root, "TMPDIR=" + root}}}
}

func (s rewindable) must(_ any, err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s rewindable) sql(name, query string) (lines []string) {
	s.Helper()
	db, err := sqlite.Open(s.Context(), filepath.Join(s.StateDir, name), nil)
	s.must(nil, err)
	defer db.Close()
	rows, err := db.QueryContext(s.Context(), query)
	s.must(nil, err)
	defer rows.Close()
	for columns, _ := rows.Columns(); rows.Next(); {
		values, cells := make([]any, len(columns)), make([]any, len(columns))
		for i := range cells {
			cells[i] = &values[i]
		}
		s.must(nil, rows.Scan(cells...))
		// A column that a run added stays, and is NULL.
		for len(values) > 1 && values[len(values)-1] == nil {
			values = values[:len(values)-1]
		}
		lines = append(lines, fmt.Sprint(values...))
	}
	s.must(nil, rows.Err())
	return lines
}

// rows gives every database and row, but for those that carry the time of a run.
func (s rewindable) rows() (all []string) {
	for _, name := range []string{
		"plugin-state/state.sqlite", "flows/registry.sqlite", "tasks/runs.sqlite", statedir.SharedDB, statedir.BoardDB,
	} {
		if _, err := os.Stat(filepath.Join(s.StateDir, name)); err != nil {
			continue
		}
		all = append(all, name)
		for _, table := range s.sql(name,
			"SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'workboard_schema_migrations'") {
			columns := "*"
			if table == "remit_held_v1" {
				columns = "id, reason"
			}
			for _, row := range s.sql(name, "SELECT "+columns+" FROM "+table) {
				all = append(all, name+" "+table+" "+row)
			}
		}
	}
	slices.Sort(all)
	return all
}

func (s rewindable) wantRows(when string, want []string) {
	s.Helper()
	if got := s.rows(); !slices.Equal(got, want) {
		s.Fatalf("%s: %d rows differ from the %d expected", when, len(got), len(want))
	}
}

func TestRestoreUndoesEveryCase(t *testing.T) {
	cases, _ := os.ReadDir(testenv.Testdata("migrate"))
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			s := newRewindable(t, "migrate", c.Name(), "state")
			before := newRewindable(t, "migrate", c.Name(), "state").rows()
			s.must(doctor.Fix(t.Context(), s.Options))
			after := s.rows()
			restored, err := doctor.Restore(t.Context(), s.Options, "")
			s.must(nil, err)
			if len(restored.NewerWork) > 0 {
				t.Errorf("the migration's own work is called newer: %v", restored.NewerWork)
			}
			s.wantRows("restored", before)
			s.must(doctor.Restore(t.Context(), s.Options, ""))
			s.wantRows("restored twice", before)
			s.must(doctor.Restore(t.Context(), s.Options, restored.Kept))
			s.wantRows("returned", after)
			s.must(doctor.Restore(t.Context(), s.Options, ""))
			s.wantRows("restored again", before)
			s.must(doctor.Fix(t.Context(), s.Options))
			s.wantRows("migrated again", after)
		})
	}
}

func TestRestoreSparesWhatOpenClawAdded(t *testing.T) {
	s := newRewindable(t, "migrate", "flows-no-shared-db", "state")
	s.must(doctor.Fix(t.Context(), s.Options))
	s.sql(statedir.SharedDB, `ALTER TABLE task_runs ADD COLUMN later TEXT;
		INSERT INTO plugin_state_entries VALUES ('other', 'n', 'k', '1', 1, NULL);
		UPDATE flow_runs SET updated_at = 9e12 WHERE rowid = 1`)
	restored, err := doctor.Restore(t.Context(), s.Options, "")
	s.must(nil, err)
	if work := restored.NewerWork; len(work) != 1 || work[0].Kind != "flow" || work[0].Change != "changed" {
		t.Errorf("newer work: %v", work)
	}
	if got := s.sql(
		statedir.SharedDB, "SELECT plugin_id FROM plugin_state_entries UNION ALL SELECT flow_id FROM flow_runs",
	); !slices.Equal(got, []string{"other"}) {
		t.Errorf("the shared database holds %v", got)
	}
}

func TestRestoreVersion1OnlyIfSound(t *testing.T) {
	for _, edit := range [][2]string{
		{`"path": "plugin-state`, `"path": "../plugin-state`}, {`"copy": "`, `"copy": "../`}, {`"sha256": "`, `"sha256": "0`},
		{`"workboard_cards"`, `"auth_profiles"`}, {`"version": 1`, `"version": 2`}, {},
	} {
		s := newRewindable(t, "recovery-v1")
		want := s.rows()
		manifests, _ := filepath.Glob(s.StateDir + "/remit/backups/*/manifest.json")
		text, err := os.ReadFile(manifests[0])
		s.must(nil, err)
		s.must(nil, os.WriteFile(manifests[0], []byte(strings.Replace(string(text), edit[0], edit[1], 1)), 0o600))
		_, err = doctor.Restore(t.Context(), s.Options, "")
		if (err == nil) != (edit[0] == "") {
			t.Fatalf("%v: %v", edit, err)
		}
		if err == nil {
			want = newRewindable(t, "migrate", "target-exists", "state").rows()
		}
		s.wantRows(edit[1], want)
	}
}
