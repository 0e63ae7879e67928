package enforce

import (
	"context"
	"errors"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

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
	mode, running := r.settings().Mode, r.Run.EndedAt.IsZero()
	r.settled = true
	if running {
		r.Run.Revoked = decision.Reasons[0].Message
		r.save()
	}
	if running && !byCall {
		r.append(ctx, r.decisionOn(decision), record.Append)
	}
	if mode != record.ModeEnforce {
		return
	}
	r.stopped.Store(true)
	r.endCommands(errRevoked)
	stopped := r.RunFile
	r.tasks.Go(func() {
		ctx := context.WithoutCancel(ctx)
		r.warn(r.stop(ctx, stopped), "run %s could not be stopped whole", stopped.Run.RunID)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.end(ctx)
	})
}

// stop needs no lock. It does not wait for the Gateway before it ends the processes.
func (r *run) stop(ctx context.Context, file record.RunFile) error {
	run := file.Run
	inst, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	session := ident.StoredSessionKey(run.Agent, run.SessionKey)
	aborted := make(chan error, 1)
	go func() {
		params := map[string]string{"sessionKey": session, "runId": run.RunID}
		aborted <- callGateway(ctx, inst.Reopen(), gateway.Admin, "chat.abort", params)
	}()
	if !r.hasSuccessor(run) && inst.Config != nil {
		r.listener.Stopped(session)
		err = stopSandbox(ctx, inst, r.settings().PathMap, inst.Config.Agent(run.Agent), run.Workspace, session)
	}
	err = errors.Join(err, <-aborted)
	// A card that has only got another workspace would stay running, with no worker.
	card, _ := r.board.card(ctx, r.state, run.CardID)
	if card.Status == "running" && card.ClaimedAt == file.Began.ClaimedAt && run.Revoked != "" {
		reason := "remit stopped this run: run.revoked: " + run.Revoked
		err = errors.Join(err, blockCard(ctx, inst, run.CardID, reason))
	}
	return err
}

// hasSuccessor reports whether another run now has the session, and so its container.
func (r *run) hasSuccessor(own record.Run) bool {
	return r.anyRunIn(own.SessionKey, r, func(other *run) bool {
		return other.Run.EndedAt.IsZero() && !other.settled && other.Began.ClaimedAt != 0
	})
}
