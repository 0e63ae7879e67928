package enforce

import (
	"context"
	"errors"
	"time"

	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// A turn is a run in a session that has no card. The calls outside any run of a session count as one.
// It is never stopped. Until a call could write it has no file, so it can be forgotten at any time, and begins again at
// its next call.

// maxTurns bounds those that are remembered, since the end of some is never told.
const maxTurns = 512

const codeConfigInvalid = "config.invalid"

var errNoAgent = errors.New("the session does not name one agent")

// beginTurn reads nothing. A Gateway asks again when it tries another model.
func (r *run) beginTurn(session Session) error {
	if !session.isOf(session.agent()) {
		return errNoAgent
	}
	r.active, r.Model = time.Now(), session.Model
	if !r.Followed { // a record is opened again only by a call that could write
		r.Run.EndedAt = time.Time{}
	}
	if !r.begun() {
		r.Began, r.CodeIsolated = noCard.facts(session), true // until a config says otherwise
		r.Run = record.Run{
			RunID: session.RunID, Agent: ident.NormalizeAgentID(session.agent()), SessionKey: session.Key,
			Caller: session.Caller, StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		}
	}
	return nil
}

// continueTurn comes before each call.
func (r *run) continueTurn(ctx context.Context, session Session) error {
	if session.Model == "" {
		session.Model = r.Model
	} else if session.Model != r.Model {
		r.startOver()
	}
	if err := r.beginTurn(session); err != nil {
		return err
	}
	return r.refresh(ctx, noCard)
}

// Spares reports whether a session is known to have no card, and an agent that the grants do not bind. Its calls
// need no verdict.
func (e *Enforcer) Spares(ctx context.Context, session Session) bool {
	if session.namesCard() {
		return false
	}
	r := e.lockRun(session)
	defer r.mu.Unlock()
	return r.continueTurn(ctx, session) == nil && r.around.config != nil && !r.around.access.Bound
}

// judgeInTurn answers for one tool call.
func (r *run) judgeInTurn(ctx context.Context, session Session, call Call) (Answer, *writingCall, error) {
	err := r.continueTurn(ctx, session)
	if errors.Is(err, errNoAgent) {
		return Answer{}, nil, err
	}
	var judged judgement
	switch {
	case err != nil:
	case r.around.config == nil:
		judged.decision = r.refusalForConfig()
	default:
		judged, err = r.decide(ctx, call)
	}
	if err != nil {
		judged.decision = r.unjudged(err, "If that happens again, tell your operator. The Gateway's log has the cause.")
	}
	calls := countOf(call.Tool, judged.decision)
	r.Run.Calls.Add(calls)
	r.tallies.Add(r.Run.Agent, calls)
	var writes *writingCall
	switch {
	case !r.goesAhead(judged.decision):
	case r.around.config == nil:
		writes = r.followBlindly(ctx, call)
	default:
		writes = r.followWrites(ctx, call, judged)
	}
	return r.answerFor(ctx, call, judged), writes, nil
}

// refusalForConfig does not quote the fault, which is in a file that the agent may not read. The Gateway goes on
// with the last config that it could load, and remit cannot know which that was.
func (r *run) refusalForConfig() policy.CallDecision {
	return policy.CallDecision{Reasons: []policy.Reason{{
		Code:    codeConfigInvalid,
		Message: "OpenClaw's config does not load, so remit cannot tell what you may touch",
		Fix:     "Tell your operator, to whom `" + r.state.Shell().Remit("audit") + "` shows the fault. Then try again.",
	}}}
}

// checkTurns renews the turns that go on, and forgets those that are over.
func (e *Enforcer) checkTurns(ctx context.Context) {
	turns := e.turns.Values()
	renewAll(ctx, turns, maxRenewedTurns)
	for _, r := range turns {
		r.mu.Lock()
		goesOn := r.begun() && r.Run.RunID != "" && r.Run.EndedAt.IsZero()
		if silence := time.Since(r.active); silence > lastTurnTime || !goesOn && silence > keptAfterEnd {
			e.turns.Remove(r.key)
		}
		r.mu.Unlock()
	}
}

// forgotTurn ends the witnessed calls of a turn that is no longer known, as nothing else will.
func (e *Enforcer) forgotTurn(_ runKey, r *run) {
	e.tasks.Go(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.endCalls(func(writes *writingCall) bool { return writes.window.Run == "" })
	})
}

// saveTallies stores the counts of the turns' calls. After a failure they wait in memory.
func (e *Enforcer) saveTallies(ctx context.Context) {
	err := e.tallies.Save(context.WithoutCancel(ctx), e.State())
	if !e.talliesUnsaved {
		e.warn(err, "the counts of calls could not be recorded")
	}
	e.talliesUnsaved = err != nil
}
