package dispatch_test

import (
	"testing"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
)

func TestDryRunsTakeNoWriteLock(t *testing.T) {
	f := newFixture(t)
	timed := f.create(admin, "timed", "b", `"scheduledAt": 9000000000000, "priority": "high"`)
	f.create(admin, "ready", "c", "")
	f.create(admin, "linked", "a", working)
	f.now = time.UnixMilli(9_000_000_000_000)
	d := f.as(admin)
	d.DryRun = true
	f.write(admin, func(*board.Tx) error {
		f.pass(d, dispatch.Options{}, "timed started", "ready started")
		if _, err := d.Sync(t.Context(), ""); err != nil {
			t.Error(err)
		}
		if outcome, err := d.Start(t.Context(), timed.ID, ""); err != nil || outcome.Outcome != dispatch.Started {
			t.Errorf("%+v, %v", outcome, err)
		}
		return nil
	})
	if status := f.card(timed.ID).Status; status != "scheduled" {
		t.Errorf("the dry run left the card %s", status)
	}
}
