package dispatch_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/gateway"
)

func (f *fixture) call(method string, params object) any {
	f.Helper()
	result, err := f.session(admin).Call(f.Context(), method, params)
	f.check(err)
	return result
}

// preview gives a preview's outcomes as a client hands them back.
func (f *fixture) preview() (previewed []any) {
	f.Helper()
	text, err := board.Marshal(f.call("remit.dispatch.preview", nil).(api.PassResult).Outcomes)
	f.check(err)
	f.check(json.Unmarshal(text, &previewed))
	return previewed
}

// dispatch gives each outcome's message by the card's title, or else its word.
func (f *fixture) dispatch(params object) map[string]string {
	f.Helper()
	result := f.call("remit.dispatch", params).(api.PassResult)
	told := map[string]string{}
	for _, outcome := range result.Outcomes {
		told[outcome.Title] = outcome.Outcome + " " + outcome.Why()
	}
	if result.Problem != "" || len(told) != len(result.Outcomes) {
		f.Errorf("%+v", result)
	}
	return told
}

func (f *fixture) started(id string) bool {
	return slices.ContainsFunc(f.sent(startMethod), func(params object) bool { return params["id"] == id })
}

// change is one that a card may undergo, with what its outcome then says. With nothing to say, it starts.
type change struct {
	apply func(f *fixture, id string)
	told  string
}

func changes() map[string]change {
	by := func(method, key string, value any) func(*fixture, string) {
		return func(f *fixture, id string) { f.call("workboard.cards."+method, object{"id": id, key: value}) }
	}
	return map[string]change{
		"nothing":   {func(*fixture, string) {}, ""},
		"a reorder": {by("update", "position", 7.0), ""},
		"notes":     {by("update", "notes", "Do more"), "shown: notes"},
		"a comment": {by("comment", "body", "Do more"), "shown: comments"},
		"agent":     {by("update", "agentId", "c"), "shown: agent"},
		"folder":    {by("update", "workspace", object{"kind": "dir", "path": "/srv/other"}), "workspace"},
		"authority": {func(f *fixture, id string) {
			f.alter(`UPDATE workboard_cards SET automation_json = '{"workspaceAccess": ` +
				`{"unrestricted": false, "roots": ["/srv"], "writable": true}}' WHERE id = '` + id + `'`)
		}, "shown: authority"},
		"the config": {func(f *fixture, _ string) {
			f.configure("local", `{sandbox: {workspaceAccess: "ro"}}`)
		}, "the agent's workspace or sandbox"},
		"moved":    {by("move", "status", "todo"), "its status is now todo"},
		"archived": {by("archive", "archived", true), "it has been archived"},
		"deleted":  {by("delete", "", nil), "it has been deleted"},
	}
}

func TestADispatchStartsOnlyWhatItsPreviewShowed(t *testing.T) {
	for name, c := range changes() {
		for _, when := range []string{"before the pass", "during the pass"} {
			t.Run(name+" "+when, func(t *testing.T) {
				f := newFixture(t)
				first := f.create(admin, "first", "a", `"priority": "urgent"`)
				id := f.create(admin, "card", "b", "").ID
				previewed := f.preview()
				if when == "before the pass" {
					c.apply(f, id)
				} else {
					f.answer = func(_ string, params object) (object, string) {
						if params["id"] == first.ID {
							c.apply(f, id)
						}
						return object{}, ""
					}
				}
				told := f.dispatch(object{"previewed": previewed})["card"]
				if told == "" || !strings.Contains(told, c.told) || f.started(id) != (c.told == "") {
					t.Errorf("told %q, and sent %v", told, f.sent(startMethod))
				}
			})
		}
	}
}

func TestEveryCardThatIsNamedGetsAnOutcome(t *testing.T) {
	f := newFixture(t)
	moved := f.create(admin, "moved", "a", "")
	denied := f.create(gateway.Write, "denied", "b", "")
	previewed := f.preview()
	f.call("workboard.cards.update", object{"id": moved.ID, "boardId": "other"})
	f.call("workboard.cards.delete", object{"id": denied.ID})
	f.create(admin, "new", "c", "")
	told := f.dispatch(object{"boardId": "default", "previewed": previewed})
	if told["moved"] != "waiting it is now on the board other" || told["denied"] != "waiting it has been deleted" ||
		told["new"] != "waiting the preview did not list it to start" {
		t.Errorf("%q", told)
	}
	f.dispatch(object{"previewed": "no list"})
	if len(f.sent(startMethod)) > 0 {
		t.Errorf("sent %v", f.sent(startMethod))
	}
	told = f.dispatch(object{"only": []any{moved.ID, denied.ID}})
	if told["moved"] != "started " || told[""] != "waiting it has been deleted" {
		t.Errorf("with only ids: %q", told)
	}
}

func TestAChangedCardHoldsBackItsBoard(t *testing.T) {
	f := newFixture(t)
	card := f.create(admin, "card", "a", "")
	f.takesOnlyBoards([]string{plainDispatch}, card)
	previewed := f.preview()
	f.call("workboard.cards.update", object{"id": card.ID, "notes": "Do more"})
	told := f.dispatch(object{"previewed": previewed})["card"]
	if !strings.HasSuffix(told, "shown: notes") || len(f.sent(plainDispatch)) > 0 {
		t.Errorf("told %q, and sent %v", told, f.sent(plainDispatch))
	}
	if told := f.dispatch(object{"previewed": f.preview()})["card"]; told != "started " {
		t.Errorf("after another preview: %q", told)
	}
}

func TestRunStartsOnlyTheCardThatWasShown(t *testing.T) {
	for _, name := range []string{"a reorder", "notes", "agent", "the config"} {
		f, c := newFixture(t), changes()[name]
		card := f.create(admin, "card", "b", `"status": "todo"`)
		terms, err := f.as(admin).Terms(t.Context(), card)
		f.check(err)
		c.apply(f, card.ID)
		params := object{"id": card.ID, "terms": string(terms), "engine": "claude"}
		outcome := f.call("remit.card.run", params).(dispatch.Outcome)
		if !strings.Contains(outcome.Why(), c.told) || f.started(card.ID) != (c.told == "") {
			t.Errorf("%s: %+v", name, outcome)
		}
	}
}

func TestADeniedCardIsNotShownAsWaiting(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "first", "a", `"priority": "urgent"`)
	behind := f.create(gateway.Write, "behind", "a", "")
	f.create(gateway.Write, "beyond the limit", "b", "")
	f.create(admin, "allowed", "c", "")
	d := f.as(admin)
	for _, d.DryRun = range []bool{true, false} {
		report := f.pass(d, dispatch.Options{MaxStarts: 1}, "first started", "beyond the limit refused sandbox.off",
			"allowed waiting limit first", "behind refused sandbox.off owner_busy first")
		worker := report.Outcomes[2].Worker
		if len(report.StartFailures) > 0 || worker.Agent != "c" || !strings.HasSuffix(worker.Folder, "c") {
			t.Errorf("failures %v, worker %+v", report.StartFailures, worker)
		}
	}
	f.create(admin, "busy", "a", `"status": "running"`)
	if outcome, err := d.Start(t.Context(), behind.ID, ""); err != nil || outcome.Outcome != dispatch.Refused {
		t.Errorf("by itself: %+v, %v", outcome, err)
	}
}
