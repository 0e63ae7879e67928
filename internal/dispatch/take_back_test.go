package dispatch_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/param"
)

const abortMethod = "chat.abort"

func (f *fixture) abortsRuns() {
	f.answer = func(string, object) (object, string) { return object{"aborted": true}, "" }
}

func TestACardGoesOnlyToAnAgentThatCouldStartIt(t *testing.T) {
	f := newFixture(t)
	f.abortsRuns()
	restricted := f.create(gateway.Write, "restricted", "a", working)
	_, err := f.as(admin).TakeBack(t.Context(), restricted.ID, "b")
	if err == nil || !strings.Contains(err.Error(), "sandbox.off") {
		t.Errorf("a card was stranded: %v", err)
	}
	for _, dryRun := range []any{true, "yes"} {
		asked := f.call("remit.card.takeBack", object{"id": restricted.ID, "agentId": "b", "dryRun": dryRun})
		if next := asked.(dispatch.TakenBack).Next; next.Outcome != dispatch.Refused {
			t.Errorf("the dry run gave %+v", next)
		}
	}
	if len(f.sent(abortMethod)) > 0 || f.card(restricted.ID).UpdatedAt != restricted.UpdatedAt {
		t.Errorf("sent %v, and left %+v", f.sent(abortMethod), f.card(restricted.ID))
	}
	f.call("workboard.cards.delete", object{"id": restricted.ID}) // the next card has the same run

	for _, more := range []string{working, `"status": "blocked"`} {
		id := f.create(admin, "free", "c", more).ID
		result, err := f.as(admin).TakeBack(t.Context(), id, "d")
		f.check(err)
		outcome, err := f.as(admin).Start(t.Context(), id, "")
		f.check(err)
		if result.Aborted != (more == working) || outcome.Outcome != dispatch.Started || outcome.Worker.Agent != "d" {
			t.Errorf("%s: %+v, and then %+v", more, result, outcome)
		}
	}
}

func TestTakingBackSaysWhenTheWorkerMayGoOn(t *testing.T) {
	f := newFixture(t)
	id := f.create(admin, "card", "a", working).ID
	f.answer = func(string, object) (object, string) { return nil, hangUp }
	_, err := f.as(admin).TakeBack(t.Context(), id, "")
	if err == nil || !strings.Contains(err.Error(), "may still be running") || f.card(id).Status != "running" {
		t.Errorf("with no answer: %v", err)
	}
	f.server.Close()
	result, err := f.as(admin).TakeBack(t.Context(), id, "")
	f.check(err)
	if result.Unreached == "" || result.Aborted || result.Card.Status != "ready" ||
		!strings.Contains(result.Card.Metadata.Comments[0].Body, "may still be running") {
		t.Errorf("with no Gateway: %+v", result)
	}
}

func TestTakingBackEndsTheRunOfAMovedCard(t *testing.T) {
	f := newFixture(t)
	f.abortsRuns()
	id := f.create(admin, "card", "a", `"sessionKey": "s", "runId": "r"`).ID
	f.call("workboard.cards.claim", object{"id": id, "ownerId": "a"})
	f.call("workboard.cards.move", object{"id": id, "status": "todo"})
	if result, err := f.as(admin).TakeBack(t.Context(), id, ""); err != nil || !result.Aborted || result.Unreached != "" {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestTakingBackLeavesACardThatWasFinishedMeanwhile(t *testing.T) {
	f := newFixture(t)
	id := f.create(admin, "card", "a", working).ID
	f.answer = func(string, object) (object, string) {
		f.write(admin, func(tx *board.Tx) error {
			_, err := tx.Move(param.Decode[board.MoveParams](object{"id": id, "status": "done"}))
			return err
		})
		return object{}, ""
	}
	result, err := f.as(admin).TakeBack(t.Context(), id, "b")
	if err != nil || result.Card.Status != "done" || result.Card.AgentID != "a" {
		t.Errorf("%+v, %v", result.Card, err)
	}
}
