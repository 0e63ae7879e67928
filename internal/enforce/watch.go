package enforce

import (
	"context"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

const (
	watchEvery = 300 * time.Millisecond
	// A card that loses its claim this soon after its worker asked for that was changed by the worker.
	reportTime = 5 * time.Second
	// A run is kept this long after its end, since the Gateway may try it again with another model.
	keptAfterEnd = time.Minute
	// A settled run whose end the Gateway has not told is taken to be over after this silence.
	lastTurnTime = 10 * time.Minute
	// The same holds for a turn, which gets longer while one of its calls goes on.
	longestCall = 2 * time.Hour
	// The calls outside any turn have no more to tell after this one.
	invokePause = 500 * time.Millisecond
)

func (e *Enforcer) checkRuns(ctx context.Context) {
	e.board.close()
	for _, r := range e.allRuns() {
		if !r.mu.TryLock() {
			continue // the request that has it reads the card itself
		}
		r.check(ctx)
		if r.stale {
			r.save()
		}
		if r.forgettable() {
			r.forget()
			e.mu.Lock()
			delete(e.runs, r.key)
			e.mu.Unlock()
		}
		r.mu.Unlock()
	}
}

// check revokes a run whose card has changed, without waiting for its next call.
func (r *run) check(ctx context.Context) {
	ended := !r.Run.EndedAt.IsZero()
	if r.seemsOver() {
		r.end(ctx)
	}
	// Nobody watches the card from now on, nor compares its folder again.
	if ended && time.Since(r.Run.EndedAt) > reportTime && r.settings().Mode == record.ModeEnforce {
		r.endCommands(errRunOver)
	}
	// An operator who stops a worker ends its run first, and blocks its card a moment later.
	if r.settled || r.Began.ClaimedAt == 0 || ended && time.Since(r.Run.EndedAt) > reportTime {
		return
	}
	card, err := r.card(ctx)
	if err != nil {
		return
	}
	in := r.claimFacts(card)
	if sameCard(in.Card, r.Began) || ended && in.Card.State != "blocked" {
		return
	}
	decision, _ := policy.New().Call(ctx, in) // after an error it asks for nothing
	r.follow(ctx, decision, false)
}

// seemsOver is for the runs whose end the Gateway may never tell.
func (r *run) seemsOver() bool {
	silence := time.Since(r.active)
	calling := r.anyCall(func(writes *writingCall) bool { return !writes.over })
	switch {
	case !r.key.turn:
		return r.settled && silence > lastTurnTime
	case calling:
		return silence > longestCall
	case r.key.id == "":
		return silence > invokePause
	}
	return silence > lastTurnTime
}

// claimFacts gives the facts that say whether the card is still this run's.
func (r *run) claimFacts(card runCard) input.Call {
	now := card.facts(r.session())
	return input.Call{
		Version: input.CallVersion, Card: now, Began: r.Began,
		Run: input.CallRun{Moves: r.ownMoves(now.State), Closing: r.isClosing(), CodeIsolated: r.CodeIsolated},
	}
}
