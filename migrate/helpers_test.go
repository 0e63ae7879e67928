package migrate

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

const (
	sidecarDB = "plugin-state/state.sqlite"
	flowsDB   = "flows/registry.sqlite"
	tasksDB   = "tasks/runs.sqlite"
	boardDB   = statedir.BoardDB
	sharedDB  = statedir.SharedDB
)

// install is a state directory under test.
type install struct {
	t   testing.TB
	dir string
}

func newInstall(t testing.TB) install { return install{t, filepath.Join(t.TempDir(), "state ?#")} }

func copyCase(t testing.TB, name string) install {
	in := newInstall(t)
	testenv.CopyDir(t, testenv.Testdata("migrate", name, "state"), in.dir)
	return in
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func (in install) path(name string) string { return filepath.Join(in.dir, name) }

func (in install) options() Options {
	return Options{StateDir: in.dir, Environ: []string{"HOME=" + in.path("../home"), "TMPDIR=" + in.path("../temp")}}
}

func (in install) write(name string, content []byte) {
	check(in.t, os.MkdirAll(filepath.Dir(in.path(name)), 0o700))
	check(in.t, os.WriteFile(in.path(name), content, 0o600))
}

func (in install) open(name string) *sql.DB {
	check(in.t, os.MkdirAll(filepath.Dir(in.path(name)), 0o700))
	db, err := sqlite.Open(in.t.Context(), in.path(name), url.Values{"_pragma": {"synchronous(OFF)"}})
	check(in.t, err)
	return db
}

func (in install) exec(name, query string, args ...any) {
	in.t.Helper()
	db := in.open(name)
	defer db.Close()
	_, err := db.ExecContext(in.t.Context(), query, args...)
	check(in.t, err)
}

const entriesSQL = `CREATE TABLE IF NOT EXISTS plugin_state_entries (plugin_id TEXT NOT NULL,
	namespace TEXT NOT NULL, entry_key TEXT NOT NULL, value_json TEXT NOT NULL, created_at INTEGER NOT NULL,
	expires_at INTEGER, PRIMARY KEY (plugin_id, namespace, entry_key))`

func (in install) put(name, namespace, key, value string, createdAt int) {
	in.exec(name, entriesSQL)
	in.exec(name, "INSERT OR REPLACE INTO plugin_state_entries VALUES ('workboard', ?, ?, ?, ?, NULL)", namespace, key,
		value, createdAt)
}

// cardEntry is a sound card, with more members if given.
func cardEntry(id, more string) string {
	return fmt.Sprintf(
		`{"version":1,"card":{"id":%q,"title":"T","status":"todo","priority":"normal","position":1,`+
			`"createdAt":1,"updatedAt":2%s}}`,
		id, more,
	)
}

// query gives rows without their NULL columns, and a blob as its checksum.
func (in install) query(name, query string) []map[string]any {
	in.t.Helper()
	if !exists(in.path(name)) {
		return nil
	}
	db := in.open(name)
	defer db.Close()
	rows, err := db.QueryContext(in.t.Context(), query)
	check(in.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	check(in.t, err)
	var all []map[string]any
	for rows.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = new(any)
		}
		check(in.t, rows.Scan(cells...))
		row := map[string]any{}
		for i, cell := range cells {
			if value := *cell.(*any); value != nil {
				row[columns[i]] = value
			}
			if blob, ok := row[columns[i]].([]byte); ok {
				row[columns[i]] = map[string]any{"sha256": fmt.Sprintf("%x", sha256.Sum256(blob))}
			}
		}
		all = append(all, row)
	}
	check(in.t, rows.Err())
	return all
}

// text joins the values of a one-column query.
func (in install) text(name, query string) string {
	in.t.Helper()
	var values []string
	for _, row := range in.query(name, query) {
		for _, value := range row {
			values = append(values, fmt.Sprint(value))
		}
	}
	return strings.Join(values, " ")
}

func sortedJSON(t testing.TB, rows []map[string]any) []string {
	var lines []string
	for _, row := range rows {
		line, err := json.Marshal(row)
		check(t, err)
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	return lines
}

// files gives a checksum of every file.
func (in install) files() map[string][32]byte {
	sums := map[string][32]byte{}
	check(in.t, filepath.WalkDir(in.dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		sums[path] = sha256.Sum256(content)
		return err
	}))
	return sums
}

// migrate applies, and holds every run to three promises: the plan changes nothing, the plan is
// what happens, and a second run changes nothing.
func (in install) migrate() Result {
	in.t.Helper()
	before := in.files()
	plan, err := Plan(in.t.Context(), in.options())
	check(in.t, err)
	equal(in.t, "files after the plan", in.files(), before)
	receipt, err := Apply(in.t.Context(), in.options())
	check(in.t, err)
	equal(in.t, "pending", plan.Pending, receipt.Backup != "")
	plan.Pending, plan.Backup, plan.Retired = false, receipt.Backup, receipt.Retired
	equal(in.t, "the receipt against the plan", receipt, plan)

	before = in.files()
	again, err := Apply(in.t.Context(), in.options())
	check(in.t, err)
	equal(in.t, "files after a second run", in.files(), before)
	equal(in.t, "held after a second run", heldKeys(again), heldKeys(receipt))
	return receipt
}

func heldKeys(result Result) []string {
	keys := []string{}
	for _, held := range result.Held {
		keys = append(keys, held.Source+"/"+held.Key)
	}
	slices.Sort(keys)
	return keys
}
