package dispatch_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/record"
)

const (
	admin       = gateway.Admin
	startMethod = "workboard.cards.start"
)

func TestSelectionAndItsDryRun(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "busy", "e", `"status": "running", "boardId": "other"`)
	f.create(admin, "e1", "e", `"priority": "urgent"`)
	f.create(admin, "d1", "d", `"priority": "low"`)
	f.create(admin, "a2", "a", `"position": 20`)
	f.create(admin, "a1", "a", `"position": 10`)
	f.create(admin, "b1", "b", `"priority": "high"`)
	f.create(admin, "c1", "c", `"position": 30`)
	f.create(admin, "elsewhere", "d", `"boardId": "other"`)
	want := []string{
		"e1 waiting owner_busy busy", "b1 started", "a1 started", "c1 started", "d1 waiting limit c1",
		"a2 waiting owner_busy a1",
	}

	d := f.as(admin)
	d.DryRun = true
	f.pass(d, dispatch.Options{Board: "Default"}, want...)
	if len(f.sent(startMethod)) > 0 {
		t.Error("a dry run started a worker")
	}
	report := f.pass(f.as(admin), dispatch.Options{Board: "default"}, want...)
	if report.Count != 3 || len(f.sent(startMethod)) != 3 {
		t.Errorf("count %d, calls %v", report.Count, f.sent(startMethod))
	}
}

func TestRefusedCardIsUntouchedRecordedAndGivesWay(t *testing.T) {
	f := newFixture(t)
	refused := f.create(gateway.Write, "confined", "a", `"priority": "urgent"`)
	next := f.create(admin, "free", "a", "")
	d := f.as(admin)
	for _, d.DryRun = range []bool{true, false} {
		if _, err := os.Stat(d.Board.State.Path(statedir.RemitDir)); err == nil {
			t.Error("the dry run wrote to remit's folder")
		}
		f.pass(d, dispatch.Options{}, "confined refused sandbox.off", "free started")
	}
	calls := f.sent(startMethod)
	if len(calls) != 1 || calls[0]["id"] != next.ID || f.card(refused.ID).UpdatedAt != refused.UpdatedAt {
		t.Errorf("calls %v, card %+v", calls, f.card(refused.ID))
	}
	listing, err := record.List(t.Context(), d.Board.State, record.Filter{})
	if err != nil || len(listing.Decisions) != 1 || listing.Decisions[0].CardID != refused.ID ||
		listing.Decisions[0].Allow {
		t.Errorf("record %+v, %v", listing, err)
	}
}

func TestDamagedCardIsRefusedAndHidesNoOther(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "damaged", "a", "")
	f.create(admin, "sound", "b", "")
	f.alter(`UPDATE workboard_cards SET automation_json = '{' WHERE title = 'damaged'`)
	f.pass(f.as(admin), dispatch.Options{}, "refused dispatch.damaged", "sound started")
}

func TestWaitForReview(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "earlier", "a", `"status": "review"`)
	f.create(admin, "next", "a", "")
	f.pass(f.as(admin), dispatch.Options{WaitForReview: true}, "next waiting owner_in_review earlier")
	f.pass(f.as(admin), dispatch.Options{}, "next started")
}

func TestStartsThatBlockTheirCardsAreLimited(t *testing.T) {
	f := newFixture(t)
	for _, title := range []string{"1", "2", "3"} {
		f.create(admin, title, "a", "")
	}
	f.answer = func(_ string, params object) (object, string) {
		f.write(admin, func(tx *board.Tx) error { _, err := tx.Block(param.Decode[board.BlockParams](params)); return err })
		return nil, "it broke"
	}
	f.pass(f.as(admin), dispatch.Options{MaxStarts: 1}, "1 refused dispatch.gateway", "2 refused dispatch.gateway",
		"3 waiting limit")
}

func TestCardThatChangesDuringAPassIsNotStarted(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "first", "a", "")
	second := f.create(admin, "second", "b", "")
	f.answer = func(string, object) (object, string) {
		f.write(admin, func(tx *board.Tx) error {
			_, err := tx.Update(param.Decode[board.UpdateParams](param.Object{"id": second.ID, "agentId": "c"}))
			return err
		})
		return object{}, ""
	}
	f.pass(f.as(admin), dispatch.Options{}, "first started", "second waiting changed")
}

func TestAStartWithNoAnswerIsUnknown(t *testing.T) {
	f := newFixture(t)
	asked := f.create(admin, "asked", "a", "")
	f.create(gateway.Write, "denied", "b", "")
	f.create(admin, "unlisted", "c", "")
	f.answer = func(string, object) (object, string) { return nil, hangUp }
	report, err := f.as(admin).Pass(t.Context(), dispatch.Options{Only: []string{asked.ID}})
	var got []string
	for _, outcome := range report.Outcomes {
		got = append(got, fmt.Sprint(outcome.Title, " ", outcome.Outcome, " ", outcome.Unconfirmed))
	}
	want := "asked waiting true, denied refused false, unlisted waiting false"
	if err == nil || strings.Join(got, ", ") != want {
		t.Errorf("%q, %v", got, err)
	}
}

// alter changes the card store behind the dispatcher's back.
func (f *fixture) alter(statement string) {
	db, err := sqlite.Open(f.Context(), f.session(admin).State.Path(statedir.BoardDB), nil)
	f.check(err)
	_, err = db.ExecContext(f.Context(), statement)
	f.check(errors.Join(err, db.Close()))
}

func TestDatabaseErrorEndsAPassAndALostCardDoesNot(t *testing.T) {
	const unreadable = `ALTER TABLE workboard_cards RENAME TO other; CREATE VIEW workboard_cards AS SELECT * FROM gone`
	for statement, cause := range map[string]string{
		unreadable: "interrupted",
		`DELETE FROM workboard_cards WHERE title = 'second'`:                      "changed",
		`UPDATE workboard_cards SET automation_json = '{' WHERE title = 'second'`: "changed",
	} {
		f := newFixture(t)
		f.create(admin, "first", "a", "")
		f.create(admin, "second", "b", "")
		f.answer = func(string, object) (object, string) {
			f.alter(statement)
			return nil, "it broke"
		}
		report, err := f.as(admin).Pass(t.Context(), dispatch.Options{})
		broken := statement == unreadable
		untouched := report.Outcomes[0].Reasons[0].Fix == "The card is as it was."
		if (err != nil) != broken || untouched == broken || report.Outcomes[1].Wait.Cause != cause {
			t.Errorf("%s: %+v, %v", statement, report.Outcomes, err)
		}
	}
}

func TestStartGoesByTheCardsStatus(t *testing.T) {
	f := newFixture(t)
	parent := f.create(admin, "parent", "b", `"status": "todo"`)
	archived := f.create(admin, "archived", "a", "")
	f.alter(`UPDATE workboard_cards SET archived_at = 1 WHERE title = 'archived'`)
	for card, want := range map[*board.Card]string{
		parent:   "",
		archived: "dispatch.status: the card is archived",
		f.create(admin, "done", "a", `"status": "done"`): "dispatch.status: " +
			"a card that is done cannot start",
		f.create(admin, "child", "a",
			`"status": "todo", "parents": ["`+parent.ID+`"]`): "dispatch.status: the card's parents are not all done",
	} {
		if outcome, err := f.as(admin).Start(t.Context(), card.ID, ""); err != nil || outcome.Why() != want {
			t.Errorf("%s: %+v, %v", card.Title, outcome, err)
		}
	}
	if calls := f.sent(startMethod); len(calls) != 1 || calls[0]["id"] != parent.ID {
		t.Errorf("calls %v", calls)
	}
}

func TestAgentStartsNoWorker(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "card", "a", "")
	f.pass(f.as("agent:a"), dispatch.Options{}, "card refused dispatch.caller")
	if len(f.sent("connect")) > 0 {
		t.Error("an agent connected")
	}
}

func TestScopesAreTheJudgedOnes(t *testing.T) {
	for _, c := range []struct {
		caller string
		grants []string
		ok     bool
	}{
		{gateway.Write, []string{gateway.Read, gateway.Write}, true},
		{gateway.Write, []string{gateway.Write, admin}, false},
		{gateway.Write, []string{}, false},
		{admin, []string{gateway.Write}, false},
	} {
		f := newFixture(t)
		f.grants = c.grants
		_, err := f.as(c.caller).Pass(t.Context(), dispatch.Options{})
		if asked := fmt.Sprint(f.sent("connect")[0]["scopes"]); (err == nil) != c.ok || asked != "["+c.caller+"]" {
			t.Errorf("%+v: asked for %s, %v", c, asked, err)
		}
	}
}

func TestOnlyAnUnnamedGatewayMayBeAbsent(t *testing.T) {
	for name, remove := range map[string]func(*fixture){
		"not running":    func(f *fixture) { f.server.Close() },
		"unknown method": func(f *fixture) { f.methods = []string{"health"} },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			due := f.create(admin, "due", "a", fmt.Sprintf(`"scheduledAt": %d`, f.now.UnixMilli()+1000))
			f.now = f.now.Add(2e9)
			remove(f)
			d := f.as(admin)
			d.Gateway.Token = storedToken
			if _, err := d.Pass(t.Context(), dispatch.Options{}); err == nil || f.card(due.ID).Status != "scheduled" {
				t.Errorf("a named Gateway fell back: %v", err)
			}
			report := f.pass(f.as(admin), dispatch.Options{}, "due waiting no_gateway")
			if !report.GatewayUnavailable || len(report.Promoted) != 1 {
				t.Errorf("%+v", report)
			}
		})
	}
}

func TestNamedGateway(t *testing.T) {
	f, other := newFixture(t), newFixture(t)
	f.create(admin, "card", "a", "")
	own := fmt.Sprint("ws://localhost:", f.port)
	try := func(named gateway.Named, want error) {
		t.Helper()
		d := f.as(admin)
		d.Gateway = named
		before := len(f.sent(startMethod))
		_, err := d.Pass(t.Context(), dispatch.Options{})
		if !errors.Is(err, want) || (len(f.sent(startMethod)) > before) != (want == nil) {
			t.Errorf("%s: %v, want %v", named.URL, err, want)
		}
	}
	try(gateway.Named{URL: own}, gateway.ErrAuth)
	if connect := fmt.Sprint(f.sent("connect")); strings.Contains(connect, storedToken) {
		t.Errorf("the stored token went to a URL: %s", connect)
	}
	try(gateway.Named{Token: "wrong"}, gateway.ErrAuth)
	try(gateway.Named{URL: own, Token: storedToken}, nil)
	try(gateway.Named{URL: fmt.Sprint("ws://127.0.0.1:", other.port), Token: storedToken}, gateway.ErrRemote)
	try(gateway.Named{Port: other.port}, gateway.ErrRemote)
	if len(other.sent("connect")) > 0 {
		t.Error("another Gateway was dialled")
	}
	for path, want := range map[string]error{other.configPath(): gateway.ErrRemote, f.configPath(): nil} {
		f.answer = func(string, object) (object, string) { return object{"path": path}, "" }
		try(gateway.Named{URL: own, Token: "device-token"}, want)
	}
	f.configure("remote", `{}`)
	try(gateway.Named{}, gateway.ErrRemote)
}

func TestModelOverride(t *testing.T) {
	for _, c := range []struct{ defaults, model, want string }{
		{`{}`, "OpenAI/x/y", "openai x/y"},
		{`{modelPolicy: {allow: ["p/*"]}}`, "p/m", "p m"},
		{`{modelPolicy: {allow: ["p/*"]}}`, "pq/m", ""},
		{`{models: {"p/m": {alias: "fast"}}}`, "fast", "p m"},
		{`{models: {"p/m": {}}}`, "p/other", ""},
		{`{models: {"p/m": {}}, modelPolicy: {}}`, "p/other", "p other"},
	} {
		f := newFixture(t)
		f.configure("local", c.defaults)
		outcome, err := f.as(admin).Start(t.Context(), f.create(admin, "card", "a", `"status": "todo"`).ID, c.model)
		f.check(err)
		var got string
		for _, params := range f.sent(startMethod) {
			got = fmt.Sprint(params["provider"], " ", params["model"])
		}
		if got != c.want || strings.Contains(outcome.Why(), "dispatch.model") != (c.want == "") {
			t.Errorf("%+v: sent %q, %+v", c, got, outcome)
		}
	}
}

func TestRPCResultsHaveTheGatewaysKeys(t *testing.T) {
	f := newFixture(t)
	card := f.create(admin, "card", "a", "")
	result, err := f.session(admin).Call(t.Context(), "workboard.cards.dispatch", nil)
	f.check(err)
	text, err := board.Marshal(result)
	want := `{"promoted":[],"reclaimed":[],"blocked":[],"orchestrated":[],"count":1,"started":[{"cardId":"` + card.ID +
		`","title":"card","sessionKey":"s","runId":"r"}],"startFailures":[]}`
	if err != nil || string(text) != want {
		t.Errorf("%s, %v", text, err)
	}
}
