package legacygen_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv/legacygen"
)

func generate(t *testing.T, cards int, seed uint64) (*sql.DB, legacygen.Summary) {
	t.Helper()
	dir := t.TempDir()
	summary, err := legacygen.Write(t.Context(), dir, cards, seed)
	if err != nil {
		t.Fatal(err)
	}
	db, err := sqlite.OpenToRead(t.Context(), filepath.Join(dir, "plugin-state", "state.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db, summary
}

func ask[T any](t *testing.T, db *sql.DB, query string, args ...any) T {
	t.Helper()
	var answer T
	if err := db.QueryRow(query, args...).Scan(&answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestSummaryCountsWhatIsStored(t *testing.T) {
	db, summary := generate(t, 200, 1)
	const (
		objects = "SELECT count(value_json -> ?) FROM plugin_state_entries"
		items   = "SELECT count(*) FROM plugin_state_entries, json_each(value_json, ?)"
		ids     = "SELECT count(DISTINCT value ->> 'id') FROM plugin_state_entries, json_each(value_json, ?)"
	)
	tables := map[string]struct{ query, path string }{
		"boards":                     {objects, "$.board"},
		"notification_subscriptions": {objects, "$.subscription"},
		"attachment_blobs":           {objects, "$.contentBase64"},
		"cards":                      {objects, "$.card"},
		"worker_protocol":            {objects, "$.card.metadata.workerProtocol"},
		"card_labels":                {items, "$.card.labels"},
		"card_diagnostics":           {items, "$.card.metadata.diagnostics"},
		"card_events":                {ids, "$.card.events"},
		"card_attempts":              {ids, "$.card.metadata.attempts"},
		"card_comments":              {ids, "$.card.metadata.comments"},
		"card_links":                 {ids, "$.card.metadata.links"},
		"card_proof":                 {ids, "$.card.metadata.proof"},
		"card_artifacts":             {ids, "$.card.metadata.artifacts"},
		"card_attachments":           {ids, "$.card.metadata.attachments"},
		"card_notifications":         {ids, "$.card.metadata.notifications"},
		"worker_logs":                {ids, "$.card.metadata.workerLogs"},
	}
	for table, source := range tables {
		stored, promised := ask[int](t, db, source.query, source.path), summary.Rows["workboard_"+table]
		if stored != promised || stored == 0 {
			t.Errorf("%s: %d stored and %d promised; want the same, above 0", table, stored, promised)
		}
	}
	if len(summary.Rows) != len(tables) || summary.Rows["workboard_cards"] != 200 {
		t.Errorf("rows = %v, want %d tables and 200 cards", summary.Rows, len(tables))
	}
	got := ask[int](t, db, "SELECT count(*) FROM plugin_state_entries WHERE octet_length(value_json) <= 65536")
	if got != summary.Entries {
		t.Errorf("%d entries within the sidecar's size limit, want %d", got, summary.Entries)
	}
}

func TestSeedDecidesTheEntries(t *testing.T) {
	dump := func(seed uint64) string {
		db, _ := generate(t, 20, seed)
		return ask[string](t, db, "SELECT group_concat(value_json ORDER BY rowid) FROM plugin_state_entries")
	}
	first := dump(7)
	if dump(7) != first {
		t.Error("one seed gave two results")
	}
	if dump(8) == first {
		t.Error("two seeds gave one result")
	}
}

func TestExistingSidecarIsRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := legacygen.Write(t.Context(), dir, 1, 1); err != nil {
		t.Fatal(err)
	}
	if _, err := legacygen.Write(t.Context(), dir, 1, 2); !errors.Is(err, fs.ErrExist) {
		t.Errorf("second write: %v, want fs.ErrExist", err)
	}
}
