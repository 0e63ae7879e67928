package hook

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
)

// moveTime is how long a worker's move may take to show on its card.
const moveTime = 30 * time.Second

// ownChange is what a tool does to the card that it is given.
type ownChange struct {
	status string // where it puts the card, unless the call says
	closes bool   // it can end the claim, or pass the card to another agent
	unsaid string // what OpenClaw writes on the card if the worker gives no text
}

var ownChanges = map[string]ownChange{
	"workboard_move":               {},
	"workboard_promote":            {status: "ready"},
	"workboard_unblock":            {status: "todo"},
	"workboard_specify":            {status: "todo"},
	"workboard_reassign":           {closes: true},
	"workboard_release":            {closes: true},
	"workboard_complete":           {closes: true},
	"workboard_decompose":          {closes: true},
	"workboard_reclaim":            {closes: true, unsaid: "Workboard claim reclaimed."},
	"workboard_block":              {closes: true, unsaid: "Workboard card blocked."},
	"workboard_protocol_violation": {closes: true, unsaid: "Worker stopped without completing or blocking the card."},
}

// noteOwnChange remembers what a call that goes ahead will do to the run's card. The card does not say who changed it.
func (r *run) noteOwnChange(call hookCall) {
	change, changes := ownChanges[strings.ToLower(call.Tool)]
	if !changes || call.text("id") != r.Run.CardID {
		return
	}
	if change.closes {
		r.Closing = time.Now()
	}
	status := change.status
	if status == "" {
		status = call.text("status")
	}
	if slices.Contains(board.Statuses, status) {
		if r.Moves == nil {
			r.Moves = map[string]time.Time{}
		}
		r.Moves[status] = time.Now()
	}
}

// ownMoves lists the states in which the worker has put its card, or is about to. A move counts for as long
// as the card stays there, so that someone else's later move to the same status is not taken for it.
func (r *run) ownMoves(state string) []string {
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
