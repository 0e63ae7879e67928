package dispatch_test

import (
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/sqlite"
)

func TestARunsErrorIsShownWithoutItsTokens(t *testing.T) {
	const want = "no cwd for [redacted] or [redacted]"
	f := newFixture(t)
	id := f.create(admin, "card", "a", "").ID
	f.write(admin, func(tx *board.Tx) error {
		card, err := tx.Card(id)
		if err != nil {
			return err
		}
		_, err = tx.Change(card, board.ChangeOptions{}, func(next *board.Card) error {
			next.Status, next.RunID = "running", "r"
			next.Execution = &board.Execution{
				ID:        "e",
				Kind:      "agent-session",
				Mode:      "autonomous",
				Status:    "running",
				RunID:     "r",
				StartedAt: tx.Now,
				UpdatedAt: tx.Now,
			}
			next.Metadata.Claim = &board.Claim{
				OwnerID: "a", Token: "the-token-on-the-card", ClaimedAt: tx.Now, LastHeartbeatAt: tx.Now, ExpiresAt: tx.Now + 1e6,
			}
			return nil
		})
		return err
	})
	d := f.as(admin)
	if attempts := d.Attempts(t.Context(), f.card(id)); len(attempts) != 1 || attempts[0].Error != "" {
		t.Fatalf("with no task record: %+v", attempts)
	}
	f.now = f.now.Add(time.Second)
	f.task("r", "failed")
	db, err := sqlite.Open(t.Context(), d.Board.State.Path(statedir.SharedDB), nil)
	f.check(err)
	defer db.Close()
	_, err = db.Exec(
		`UPDATE task_runs SET task = 'Claim token: the-prompts-token', ` +
			`error = 'no cwd for the-prompts-token or the-token-on-the-card'`,
	)
	f.check(err)

	if changed, err := d.Sync(t.Context(), ""); err != nil || len(changed) != 1 || changed[0].Error != want {
		t.Errorf("sync: %+v, %v", changed, err)
	}
	f.create(admin, "next", "a", "")
	why := f.pass(d, dispatch.Options{}, "next waiting owner_busy card").Outcomes[0].Why()
	if !strings.HasSuffix(why, want) {
		t.Errorf("dispatch: %s", why)
	}
	for _, c := range []struct {
		caller, operation string
		shown             bool
	}{{admin, "workboard.cards.runs", true}, {admin, "remit.card", true}, {"agent:a", "workboard.cards.runs", false}} {
		result, err := f.session(c.caller).Call(t.Context(), c.operation, param.Object{"id": id})
		f.check(err)
		text, err := board.Marshal(result)
		if err != nil || strings.Contains(string(text), want) != c.shown {
			t.Errorf("%+v: %s, %v", c, text, err)
		}
	}
}
