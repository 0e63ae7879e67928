package dispatch_test

import (
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/gateway"
)

const (
	plainDispatch   = "workboard.cards.dispatch"
	limitedDispatch = "workboard.cards.dispatchWithOptions"
)

// takesOnlyBoards has the mock offer these methods, and say that it started these cards.
func (f *fixture) takesOnlyBoards(methods []string, started ...*board.Card) {
	f.methods = methods
	f.answer = func(string, object) (object, string) {
		var starts []object
		for _, card := range started {
			starts = append(starts, object{"cardId": card.ID, "sessionKey": "s", "runId": "r"})
		}
		return object{"started": starts}, ""
	}
}

func TestABoardIsHandedOverOnlyWhenAllOfItIsAllowed(t *testing.T) {
	f := newFixture(t)
	f.create(admin, "held", "a", `"boardId": "mixed", "position": 1`)
	f.create(gateway.Write, "unsound", "b", `"boardId": "mixed", "position": 2`)
	first := f.create(admin, "first", "c", `"boardId": "sound", "position": 3`)
	f.create(admin, "second", "c", `"boardId": "sound", "position": 4`)
	f.takesOnlyBoards([]string{plainDispatch, limitedDispatch}, first)

	d := f.as(admin)
	for _, d.DryRun = range []bool{true, false} {
		f.pass(d, dispatch.Options{MaxStarts: 2},
			"held waiting board unsound", "unsound refused sandbox.off", "first started", "second waiting owner_busy first")
	}
	if sent := f.sent(limitedDispatch); len(sent) != 1 || sent[0]["boardId"] != "sound" || sent[0]["maxStarts"] != 2.0 {
		t.Errorf("sent %v", sent)
	}
}

func TestAGatewayThatTakesNoLimitIsNotAskedForTooMany(t *testing.T) {
	f := newFixture(t)
	f.takesOnlyBoards([]string{plainDispatch}, f.create(admin, "one", "a", ""), f.create(admin, "two", "b", ""))
	f.pass(f.as(admin), dispatch.Options{MaxStarts: 1}, "one waiting limit", "two waiting limit")
	f.pass(f.as(admin), dispatch.Options{MaxStarts: 2}, "one started", "two started")
	if sent := f.sent(plainDispatch); len(sent) != 1 {
		t.Errorf("sent %v", sent)
	}
}

func TestOneCardStartsThroughItsBoardOnlyIfNoOtherCould(t *testing.T) {
	f := newFixture(t)
	card := f.create(admin, "card", "a", "")
	f.takesOnlyBoards([]string{plainDispatch}, card)
	if outcome, err := f.as(admin).Start(t.Context(), card.ID, ""); err != nil || outcome.Outcome != dispatch.Started ||
		outcome.RunID != "r" {
		t.Errorf("alone: %+v, %v", outcome, err)
	}
	if outcome, err := f.as(admin).Start(t.Context(), card.ID, "p/m"); err != nil ||
		outcome.Why() != "dispatch.model: this Gateway cannot choose a worker's model" {
		t.Errorf("with a model: %+v, %v", outcome, err)
	}
	todo := f.create(admin, "todo", "c", `"status": "todo"`)
	if outcome, err := f.as(admin).Start(t.Context(), todo.ID, ""); err != nil ||
		outcome.Why() != "dispatch.status: this Gateway starts only ready cards" {
		t.Errorf("not ready: %+v, %v", outcome, err)
	}
	other := f.create(admin, "other", "b", "")
	outcome, err := f.as(admin).Start(t.Context(), card.ID, "")
	if err != nil || outcome.Wait == nil || outcome.Wait.CardID != other.ID || len(f.sent(plainDispatch)) != 1 {
		t.Errorf("beside another: %+v, %v", outcome, err)
	}
}

func TestABoardsFailureIsTheCardsRefusal(t *testing.T) {
	f := newFixture(t)
	id := f.create(admin, "card", "a", "").ID
	f.methods = []string{plainDispatch}
	f.answer = func(string, object) (object, string) {
		return object{"startFailures": []object{{"cardId": id, "error": "no worktree"}}}, ""
	}
	report := f.pass(f.as(admin), dispatch.Options{}, "card refused dispatch.gateway")
	if report.StartFailures[0].Error != "dispatch.gateway: no worktree" {
		t.Errorf("%+v", report.StartFailures)
	}
}
