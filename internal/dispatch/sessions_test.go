package dispatch_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/sqlite"
)

const working = `"status": "running", "sessionKey": "s", "runId": "r", "execution": {"status": "running", ` +
	`"sessionKey": "s", "runId": "r"}`

// task records a run in session s whose last sign of life is now.
func (f *fixture) task(run, status string) {
	path := f.session(admin).State.Path(statedir.SharedDB)
	f.check(sqlite.CreateEmpty(path))
	db, err := sqlite.Open(f.Context(), path, nil)
	f.check(err)
	defer db.Close()
	conn, err := db.Conn(f.Context())
	f.check(err)
	defer conn.Close()
	f.check(flows.EnsureSchema(f.Context(), conn))
	_, err = conn.ExecContext(f.Context(),
		`INSERT INTO task_runs (task_id, runtime, owner_key, scope_kind, child_session_key, run_id, task,
		status, delivery_status, notify_policy, created_at)
		VALUES ('t', 'subagent', 'o', 'session', 's', ?, '', ?, 'pending', 'silent', ?)`,
		run, status, f.now.UnixMilli())
	f.check(err)
}

func TestSync(t *testing.T) {
	for _, c := range []struct {
		run, task, movedTo string
		silent             time.Duration
		want               string // status, execution, stale
	}{
		{"r", "succeeded", "", 0, "review review false"},
		{"r", "timed_out", "", 0, "blocked blocked false"},
		{"r", "lost", "", 0, "blocked blocked false"},
		{"r", "running", "", 29 * time.Minute, "running running false"},
		{"r", "running", "", 30 * time.Minute, "running running true"},
		{"r", "failed", "todo", time.Minute, "todo running false"},
		{"earlier", "failed", "", 0, "running running false"},
	} {
		f := newFixture(t)
		id := f.create(admin, "card", "a", working).ID
		f.now = f.now.Add(time.Second)
		f.task(c.run, c.task)
		f.now = f.now.Add(c.silent)
		if c.movedTo != "" {
			f.write(admin, func(tx *board.Tx) error {
				_, err := tx.Move(param.Decode[board.MoveParams](param.Object{"id": id, "status": c.movedTo}))
				return err
			})
		}
		var changes []int
		d := f.as(admin)
		for _, d.DryRun = range []bool{true, false, false} {
			changed, err := d.Sync(t.Context(), "")
			f.check(err)
			changes = append(changes, len(changed))
		}
		card := f.card(id)
		got := fmt.Sprintf("%s %s %t", card.Status, card.Execution.Status, card.Metadata.Stale != nil)
		if got != c.want || changes[0] != changes[1] || changes[2] != 0 {
			t.Errorf("%+v: %s after %v changes", c, got, changes)
		}
	}
}

func TestSyncBlocksALaunchThatNeverRan(t *testing.T) {
	f := newFixture(t)
	card := f.create(admin, "card", "a", working)
	f.write(admin, func(tx *board.Tx) error {
		_, err := tx.Change(card, board.ChangeOptions{}, func(next *board.Card) error {
			next.Metadata.Automation.Launch = &board.Launch{
				Phase: "prepared", RequestedSessionKey: "s", ProvisionalRunID: "r", PreparedAt: tx.Now,
			}
			return nil
		})
		return err
	})
	for _, want := range []string{"running prepared", "blocked failed"} {
		_, err := f.as(admin).Sync(t.Context(), "")
		f.check(err)
		card = f.card(card.ID)
		if card.Status+" "+card.Metadata.Automation.Launch.Phase != want {
			t.Errorf("%s with %+v, want %s", card.Status, card.Metadata.Automation.Launch, want)
		}
		f.now = f.now.Add(5 * time.Minute)
	}
}

func TestStopBlocksOnlyOnceTheGatewayHasAnswered(t *testing.T) {
	f := newFixture(t)
	id := f.create(admin, "card", "a", working).ID
	f.answer = func(string, object) (object, string) { return nil, "not yours" }
	if _, err := f.as(admin).Stop(t.Context(), id, ""); err == nil || f.card(id).Status != "running" {
		t.Errorf("a run that goes on was shown as stopped: %v", err)
	}
	f.answer = func(method string, params object) (object, string) {
		return object{"aborted": method == "chat.abort" && params["runId"] == "r"}, ""
	}
	result, err := f.as(admin).Stop(t.Context(), id, "enough")
	f.check(err)
	card := result.Card
	if !result.Aborted || card.Status != "blocked" || card.Metadata.FailureCount != 1 ||
		card.Metadata.Comments[0].Body != "enough" {
		t.Errorf("%+v", card)
	}
}

func TestOpenLinksOneSession(t *testing.T) {
	f := newFixture(t)
	id := f.create(admin, "card", "b", "").ID
	f.answer = func(string, object) (object, string) { return object{"key": "agent:b:new"}, "" }
	card, err := f.as(admin).Open(t.Context(), id, "claude", dispatch.Engines["claude"])
	f.check(err)
	if card.Status != "ready" || card.SessionKey != "agent:b:new" || card.Execution.Mode != "manual" ||
		card.Execution.Status != "idle" {
		t.Errorf("%+v", card)
	}
	if _, err := f.as(admin).Open(t.Context(), id, "", ""); err == nil || len(f.sent("sessions.create")) != 1 {
		t.Errorf("a second session: %v", err)
	}
}

func TestCaptureFitsTheLimitsAndHidesAClaimToken(t *testing.T) {
	f := newFixture(t)
	f.answer = func(string, object) (object, string) {
		return object{"session": object{"key": "agent:b:main", "status": "done"}, "messages": []object{
			{"role": "user", "content": "Claim token: s3cret\n" + strings.Repeat("😀", 3000)},
			{"role": "assistant", "content": []object{{"type": "text", "text": "All counted"}}},
		}}, ""
	}
	card, err := f.as(admin).Capture(t.Context(), "main", "", "")
	f.check(err)
	if card.Status != "review" || card.AgentID != "b" || !strings.HasSuffix(card.Title, "😀…") ||
		!strings.Contains(card.Notes, "All counted") || strings.Contains(card.Title+card.Notes, "s3cret") {
		t.Errorf("%+v", card)
	}
}
