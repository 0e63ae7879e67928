package hook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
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
)

func (s *server) watch(ctx context.Context) {
	ticks := time.NewTicker(watchEvery)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		for key, r := range s.allRuns() {
			if !r.mu.TryLock() {
				continue // the request that has it reads the card itself
			}
			r.check(ctx)
			if r.forgettable() {
				r.forget()
				s.mu.Lock()
				delete(s.runs, key)
				s.mu.Unlock()
			}
			r.mu.Unlock()
		}
	}
}

// check revokes a run whose card has changed, without waiting for its next call.
func (r *run) check(ctx context.Context) {
	ended := !r.Run.EndedAt.IsZero()
	if r.settled && time.Since(r.active) > lastTurnTime {
		r.end(ctx)
	}
	// An operator who stops a worker ends its run first, and blocks its card a moment later.
	if r.settled || r.Began.ClaimedAt == 0 || ended && time.Since(r.Run.EndedAt) > reportTime {
		return
	}
	card, err := cardByID(ctx, r.state, r.Run.CardID)
	if err != nil {
		return
	}
	in := r.standing(card)
	if sameCard(in.Card, r.Began) || ended && in.Card.State != "blocked" {
		return
	}
	decision, _ := policy.New().Call(ctx, in) // after an error it asks for nothing
	r.follow(ctx, decision, false)
}

// standing holds the facts that say whether the card is still this run's.
func (r *run) standing(card runCard) input.Call {
	now := card.facts(r.identity())
	return input.Call{
		Version: input.CallVersion, Card: now, Began: r.Began,
		Run: input.CallRun{Moves: r.ownMoves(now.State), Closing: r.isClosing(), CodeIsolated: r.CodeIsolated},
	}
}

// follow does what a decision means for the run as a whole.
func (r *run) follow(ctx context.Context, decision policy.CallDecision, byCall bool) {
	switch {
	case decision.GivenUp:
		r.settled = true // it may finish its last turn
	case decision.Revoked:
		r.revoke(ctx, decision, byCall)
	}
}

// revoke stops the run and what it has left running. A refused call records its own decision.
func (r *run) revoke(ctx context.Context, decision policy.CallDecision, byCall bool) {
	if r.Run.Revoked != "" {
		return
	}
	mode, running := r.settings().mode(), r.Run.EndedAt.IsZero()
	r.settled = true
	if running {
		r.Run.Revoked = decision.Reasons[0].Message
		r.save()
	}
	if running && !byCall {
		r.append(ctx, r.decisionOn(decision, mode))
	}
	if stopped := r.RunFile; mode == record.ModeEnforce {
		r.tasks.Go(func() {
			ctx := context.WithoutCancel(ctx)
			r.warn(r.stop(ctx, stopped), "run %s could not be stopped whole", stopped.Run.RunID)
			r.mu.Lock()
			defer r.mu.Unlock()
			r.end(ctx)
		})
	}
}

// stop needs no lock. It does not wait for the Gateway before it ends the processes.
func (r *run) stop(ctx context.Context, file record.RunFile) error {
	run := file.Run
	inst, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	session := openclaw.StoredSessionKey(run.Agent, run.SessionKey)
	aborted := make(chan error, 1)
	go func() {
		aborted <- tell(
			ctx, inst.Reopen(), gateway.Admin, "chat.abort", map[string]string{"sessionKey": session, "runId": run.RunID}, nil,
		)
	}()
	if !r.hasSuccessor(run) && inst.Config != nil {
		r.say(Answer{Stopped: session})
		err = stopSandbox(ctx, inst, r.settings().PathMap, inst.Config.Agent(run.Agent), run.Workspace, session)
	}
	err = errors.Join(err, <-aborted)
	// A card that has only got another workspace would stay running, with no worker.
	if card, _ := cardByID(ctx, r.state, run.CardID); card.status == "running" &&
		card.claimedAt == file.Began.ClaimedAt && run.Revoked != "" {
		err = errors.Join(err,
			blockCard(ctx, inst, run.CardID, fmt.Sprintf("remit stopped this run: run.revoked: %s", run.Revoked)))
	}
	return err
}

// hasSuccessor reports whether another run now has the session, and so its container.
func (r *run) hasSuccessor(own record.Run) bool {
	return r.anyRunIn(own.SessionKey, r, func(other *run) bool {
		return other.Run.EndedAt.IsZero() && !other.settled && other.Began.ClaimedAt != 0
	})
}
