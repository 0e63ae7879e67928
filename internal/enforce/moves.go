package enforce

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
)

// moveTime is how long a worker's move may take to show on its card, if the Gateway does not tell the call's end.
const moveTime = 30 * time.Second

// ownChange is what a tool does to the card that it is given.
type ownChange struct {
	status string // where it puts the card, unless the call says
	closes bool   // it can end the claim, or pass the card to another agent
	unsaid string // what OpenClaw writes on the card if the worker gives no text
}

// ownChangeBy gives what a call would do to the run's own card, which may be nothing.
func (r *run) ownChangeBy(call Call) ownChange {
	tool := r.toolNamed(call.Tool)
	if !tool.Moves || !r.hasCard() || call.text("id") != r.Run.CardID {
		return ownChange{}
	}
	change := ownChange{status: tool.Status, closes: tool.Closes, unsaid: tool.Unsaid}
	if asked := call.text("status"); change.status == "" && slices.Contains(board.Statuses, asked) {
		change.status = asked
	}
	return change
}

// noteOwnChange remembers what a call that goes ahead will do. The card does not say who changed it.
func (r *run) noteOwnChange(call Call) {
	change := r.ownChangeBy(call)
	if change.closes {
		r.Closing = time.Now()
	}
	if change.status != "" && r.Moves == nil {
		r.Moves = map[string]time.Time{}
	}
	if change.status != "" {
		r.Moves[change.status] = time.Now()
	}
}

// settleOwnChange forgets what a finished call has not brought about, so that it explains nobody else's change.
func (r *run) settleOwnChange(ctx context.Context, call Call) error {
	change := r.ownChangeBy(call)
	if change == (ownChange{}) {
		return nil
	}
	card, err := r.card(ctx)
	if err != nil {
		return err
	}
	now := r.claimFacts(card).Card
	if now.State != change.status {
		delete(r.Moves, change.status)
	}
	if change.closes && now.ClaimedAt == r.Began.ClaimedAt && now.Agent == r.Began.Agent {
		r.Closing = time.Time{}
	}
	r.save()
	return nil
}

// ownMoves lists the states in which the worker has put its card, or is about to. A move counts for as long
// as the card stays there, so that someone else's later move to the same status is not taken for it.
func (r *run) ownMoves(state string) []string {
	_, waited := r.Moves["todo"]
	_, scheduled := r.Moves["scheduled"]
	if state == "ready" && (waited || scheduled) {
		r.Moves[state] = time.Time{} // any dispatch promotes a card that has nothing to wait for
	}
	maps.DeleteFunc(r.Moves, func(status string, asked time.Time) bool {
		return status != state && time.Since(asked) > moveTime
	})
	if _, asked := r.Moves[state]; asked {
		r.Moves[state] = time.Time{}
	}
	return slices.Sorted(maps.Keys(r.Moves))
}

// isClosing reports whether the worker has just asked to give its card up, or has done so.
func (r *run) isClosing() bool {
	return time.Since(r.Closing) < reportTime || r.settled && r.Run.Revoked == "" && !r.Closing.IsZero()
}
