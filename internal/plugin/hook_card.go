package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/openclaw"
)

var errMismatch = errors.New("the run does not name one card")

// runCard is what ties a card to a run.
type runCard struct {
	id, title, agent, board, status, runID string
	claimedAt                              int64 // 0 without a claim
}

// hasSession compares whole keys, since board ids and card ids both hold dashes.
func (c runCard) hasSession(run hookRun) bool {
	_, rest := run.session()
	return strings.EqualFold(rest, openclaw.WorkerSessionKey("", c.board, c.id))
}

// heldBy reports whether the card was started for this run. Blocking it for any other, such as a
// chat in its session, would reopen a finished card or take the claim from a worker.
func (c runCard) heldBy(run hookRun) bool {
	if c.status != "running" || run.RunID == "" {
		return false
	}
	if c.runID == run.RunID {
		return true
	}
	// 2026.7.2 stores the run id only after the run has begun.
	_, at, dispatched := run.dispatch()
	storedLater := c.runID == "" || c.startedBeforeClaim()
	return dispatched && storedLater && c.claimedAt > 0 && at >= c.claimedAt && c.hasSession(run)
}

func (c runCard) startedBeforeClaim() bool {
	_, at, _ := hookRun{RunID: c.runID}.dispatch()
	return at < c.claimedAt
}

// findRunCard finds the one card that a run names. With an error, the card holds what is known.
func findRunCard(ctx context.Context, state openclaw.State, run hookRun) (runCard, error) {
	id, _, dispatched := run.dispatch()
	cards, err := readRunCards(ctx, state, id, dispatched)
	if err != nil {
		return runCard{id: id}, err
	}
	if dispatched {
		if len(cards) == 0 {
			return runCard{id: id}, fmt.Errorf("%w: %s", gate.ErrNoCard, id)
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
		return runCard{}, fmt.Errorf("%w: none has the session %s", gate.ErrNoCard, run.SessionKey)
	case 1:
		return found[0], nil
	}
	return runCard{}, fmt.Errorf("%w: cards %s and %s have the same session", errMismatch, found[0].id, found[1].id)
}

// readRunCards reads the card with this id, or else every card.
func readRunCards(ctx context.Context, state openclaw.State, id string, byID bool) ([]runCard, error) {
	db, err := openclaw.ReadDB(ctx, state.Path(openclaw.BoardDB))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer db.Close()
	query, args := `
		SELECT id, title, coalesce(agent_id, ''), status, coalesce(run_id, ''),
			coalesce(iif(automation_json NOTNULL AND NOT json_valid(automation_json), board_id, automation_json ->> 'boardId'), ''),
			CAST(coalesce(iif(json_valid(claim_json), claim_json ->> 'claimedAt', 0), 0) AS INTEGER)
		FROM workboard_cards`, []any{}
	if byID {
		query, args = query+" WHERE id = ?", []any{id}
	}
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var cards []runCard
	for rows.Next() {
		var c runCard
		if err := rows.Scan(&c.id, &c.title, &c.agent, &c.status, &c.runID, &c.board, &c.claimedAt); err != nil {
			return nil, err
		}
		cards = append(cards, c)
	}
	return cards, rows.Err()
}
