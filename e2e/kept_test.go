//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv/damage"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func testKept(t *testing.T, g *livegateway.Gateway) {
	theirs, ours := gatewaySide(t, g.Dial(t, gateway.Admin)), remitSide(t, g.Environ(t))
	id := dig(theirs.must(t, "cards.create", fields{"title": "Full"}), "card", "id")
	theirs.must(t, "cards.attachments.add", fields{"id": id, "fileName": "only", "contentBase64": "YQ=="})
	for i := range 13 {
		ours.must(t, "cards.comment", fields{"id": id, "body": fmt.Sprint(i, strings.Repeat("x", 1990))})
	}
	before := keptRows(t, g.State)
	got, want := ours.must(t, "cards.attachments.list", fields{"id": id}),
		theirs.must(t, "cards.attachments.list", fields{"id": id})
	if len(before) < 2 || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q are kept, and remit lists\n%.300v\nwhere the Gateway lists\n%.300v", before, got, want)
	}

	theirs.must(t, "cards.update", fields{"id": id, "title": "Rewritten", "metadata": fields{"comments": []any{}}})
	theirs.must(t, "cards.move", fields{"id": id, "status": "done"})
	if after := keptRows(t, g.State); !reflect.DeepEqual(after, before) {
		t.Errorf("the Gateway's writes left %q of %q", after, before)
	}
	theirs.must(t, "cards.delete", fields{"id": id})
	if after := keptRows(t, g.State); len(after) > 0 {
		t.Errorf("%q outlive their card", after)
	}
}

// OpenClaw drops and remakes the cards' table when it first opens an older board.
func TestKeptEntriesSurviveOpenClawsRebuild(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, workboardConfig)
	damage.SoundState(t, in.state, "2026.6.1")
	for i := range 13 {
		in.remit(0, "workboard", "comment", "c10", fmt.Sprint(i, strings.Repeat("x", 1990)))
	}
	before := in.remit(0, "workboard", "attachments", "get", "a2", "--json")
	listedTitles(t, in)
	after := in.remit(0, "workboard", "attachments", "get", "a2", "--json")
	if rows := keptRows(t, in.state); after != before || len(rows) < 2 {
		t.Errorf("%q are kept, and the attachment %s became %s", rows, before, after)
	}
}

func keptRows(t *testing.T, state string) []string {
	t.Helper()
	db, err := sqlite.OpenToRead(t.Context(), filepath.Join(state, statedir.BoardDB))
	check(t, err)
	defer db.Close()
	rows, err := sqlite.Texts(t.Context(), db, "SELECT kind || ' ' || entry_id FROM "+board.KeptTable.Name)
	check(t, err)
	return rows
}
