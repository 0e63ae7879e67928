//go:build e2e

package e2e

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv/legacygen"
)

const workboardConfig = `{"gateway": {"mode": "local"}, "plugins": {"entries": {"workboard": {"enabled": true}}}}`

func TestUpgradeFullBoard(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, workboardConfig)
	summary, err := legacygen.Write(t.Context(), in.state, 2000, 1)
	check(t, err)
	rows, legacy := summary.Rows, legacyTitles(t, in.state)

	in.remit(1, "doctor")
	in.remit(0, "doctor", "--fix")
	wantRows(t, in.state, rows) // before OpenClaw has had the chance to migrate anything itself

	in.openclaw("doctor", "--fix", "--non-interactive")
	wantRows(t, in.state, rows)
	if listed := listedTitles(t, in); !maps.Equal(listed, legacy) {
		t.Errorf("OpenClaw lists %d cards, which differ in id or title from the %d legacy ones", len(listed), len(legacy))
	}
	in.remit(0, "doctor")
}

// legacyTitles reads the sidecar's titles by card id.
func legacyTitles(t *testing.T, state string) map[string]string {
	t.Helper()
	var titles map[string]string
	decode(t, query[string](t, filepath.Join(state, "plugin-state", "state.sqlite"), `
		SELECT json_group_object(entry_key, value_json ->> '$.card.title')
		FROM plugin_state_entries WHERE namespace = 'workboard.cards'`), &titles)
	return titles
}

func listedTitles(t *testing.T, in *installation) map[string]string {
	t.Helper()
	var list struct{ Cards []struct{ ID, Title string } }
	decode(t, in.openclaw("workboard", "list", "--include-archived", "--json"), &list)
	titles := map[string]string{}
	for _, card := range list.Cards {
		titles[card.ID] = card.Title
	}
	return titles
}

func wantRows(t *testing.T, state string, rows map[string]int) {
	t.Helper()
	board := filepath.Join(state, "plugins", "workboard", "workboard.sqlite")
	for table, want := range rows {
		if got := query[int](t, board, "SELECT count(*) FROM "+table); got != want {
			t.Errorf("%s has %d rows, want %d", table, got, want)
		}
	}
}

// query closes the database again, since an open one looks like a running Gateway.
func query[T any](t *testing.T, path, statement string) T {
	t.Helper()
	db, err := sqlite.OpenToRead(t.Context(), path)
	check(t, err)
	defer db.Close()
	var value T
	check(t, db.QueryRowContext(t.Context(), statement).Scan(&value))
	return value
}
