package enforce

import (
	"context"

	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
)

// Prepare judges a card whose sandbox the Gateway is about to make. It has no run yet, and less is known than
// at a run's start, so a doubt about which card or caller is meant is left to the verdict there.
// A dispatch that asks for the sandbox hears of a refusal itself.
func (e *Enforcer) Prepare(ctx context.Context, session Session, dispatching bool) (Answer, error) {
	if !session.namesCard() || !dispatching && e.isFollowing(session.Key) {
		return Answer{Allow: true}, nil
	}
	inst, err := e.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	judged := e.judgeRun(ctx, inst, e.gateOptions(session.Caller), session)
	if judged.entry.Allow || judged.isInDoubt(session, dispatching) {
		return Answer{Allow: true}, nil
	}
	judged.entry.Source = record.SourceStart
	// Past its dispatch, the card is held by a run that will now fail without a word on it.
	stranded := !dispatching && judged.card.isClaimed()
	starves := dispatching && judged.card.Status == "ready" && inst.Release.StopsAtRefusedCard
	if stranded {
		judged.entry.RunID = judged.card.RunID
	}
	if stranded || starves {
		return judged.conclude(ctx, inst, true, record.Append), nil
	}
	return judged.conclude(ctx, inst, false, e.refusals.Append), nil
}

// isInDoubt reports whether a refusal needs what only the run can tell.
func (s *start) isInDoubt(session Session, dispatching bool) bool {
	ofAnotherAgent := session.agent() != "" && !session.isOf(s.verdict.Input.Agent.ID)
	switch {
	case s.mismatch, s.verdict.Input.Agent.ID != "" && ofAnotherAgent:
		return true
	case dispatching:
		return false
	case s.card.isClaimed() && s.card.startedBeforeClaim():
		return true // a chat about a card that someone has claimed by hand, or a run whose id is stored later
	}
	// By now a dispatch has written the run's model on the card, and only the run can say that this was no edit.
	return s.verdict.Input.Card.Approval.State == approval.Changed
}

func (c runCard) isClaimed() bool { return c.Status == "running" && c.ClaimedAt != 0 }

// isFollowing reports whether a run in the session has been let in, and is judged at each call. The Gateway asks for
// its sandbox again when it tries another model, and on behalf of others.
func (e *Enforcer) isFollowing(sessionKey string) bool {
	return e.anyRunIn(sessionKey, nil, func(r *run) bool { return r.begun() && r.Run.Allow && !r.settled })
}
