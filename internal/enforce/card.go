package enforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

var errMismatch = errors.New("the run does not name one card")

// runCard is a card that a run names. Its status may also be "deleted", or "none" for a session that has no card.
type runCard struct{ board.WorkOrder }

var noCard = runCard{board.WorkOrder{Status: "none"}}

// facts gives the card as the policy on calls sees it. Nothing is resolved, so that only a change to the card shows.
func (c runCard) facts(run Session) input.CallCard {
	facts := input.CallCard{
		ID: c.ID, Title: c.Title, Board: c.Board, Labels: c.Labels, State: c.Status, Agent: c.AgentID,
		ClaimedAt: c.ClaimedAt,
		Authority: input.Stored(c.Access, asStored),
	}
	if _, _, dispatched := run.dispatch(); dispatched && !c.startedFor(run) {
		facts.ClaimedAt = 0
	}
	if c.Archived {
		facts.State = "archived"
	}
	if workspace := c.Workspace; workspace != nil {
		facts.Workspace = workspace.Kind + " " + cmp.Or(workspace.SourcePath, workspace.Path)
	}
	return facts
}

func asStored(path string) string { return path }

// hasSession compares whole keys, since board ids and card ids both hold dashes.
func (c runCard) hasSession(run Session) bool {
	_, rest := run.splitKey()
	return strings.EqualFold(rest, ident.WorkerSessionKey("", c.Board, c.ID))
}

// heldBy reports whether the card is running for this run. Blocking it for any other, such as a
// chat in its session, would reopen a finished card or take the claim from a worker.
func (c runCard) heldBy(run Session) bool { return c.Status == "running" && c.startedFor(run) }

func (c runCard) startedFor(run Session) bool {
	if run.RunID == "" {
		return false
	}
	if c.RunID == run.RunID {
		return true
	}
	// 2026.7.2 stores the run id only after the run has begun.
	_, at, dispatched := run.dispatch()
	storedLater := c.RunID == "" || c.startedBeforeClaim()
	return dispatched && storedLater && c.ClaimedAt > 0 && at >= c.ClaimedAt && c.hasSession(run)
}

func (c runCard) startedBeforeClaim() bool {
	_, at, _ := Session{RunID: c.RunID}.dispatch()
	return at < c.ClaimedAt
}

// findRunCard finds the one card that a run names. With an error, the card holds what is known.
func findRunCard(ctx context.Context, state statedir.State, run Session) (runCard, error) {
	id, _, dispatched := run.dispatch()
	named := runCard{board.WorkOrder{ID: id}}
	var reader boardReader
	defer reader.close()
	cards, err := reader.cards(ctx, state, id, dispatched)
	if err != nil {
		return named, err
	}
	if dispatched {
		if len(cards) == 0 {
			return named, fmt.Errorf("%w: %s", board.ErrNoCard, id)
		}
		if !cards[0].hasSession(run) {
			return cards[0], fmt.Errorf("%w: its id names card %s, and its session is not that card's", errMismatch, id)
		}
		return cards[0], nil
	}
	var found []runCard
	for _, card := range cards {
		if card.hasSession(run) {
			found = append(found, card)
		}
	}
	switch len(found) {
	case 0:
		return runCard{}, fmt.Errorf("%w: none has the session %s", board.ErrNoCard, run.Key)
	case 1:
		return found[0], nil
	}
	return runCard{}, fmt.Errorf("%w: cards %s and %s have the same session", errMismatch, found[0].ID, found[1].ID)
}
