package enforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/sqlite"
)

var errMismatch = errors.New("the run does not name one card")

// runCard is what ties a card to a run.
type runCard struct {
	id, title, agent, board, status, runID string
	claimedAt                              int64 // 0 without a claim
	archived                               bool
	order                                  board.WorkOrder // only of a card that was read by its id
}

// noCard stands for the card of a session that has none.
var noCard = runCard{status: "none"}

// facts gives the card as the policy on calls sees it. Nothing is resolved, so that only a change to the card shows.
func (c runCard) facts(run Session) input.CallCard {
	facts := input.CallCard{
		ID: c.id, Title: c.title, Board: c.order.Board, Labels: c.order.Labels, State: c.status, Agent: c.agent,
		ClaimedAt: c.claimedAt,
		Authority: storedAuthority(c.order.Access),
	}
	if _, _, dispatched := run.dispatch(); dispatched && !c.startedFor(run) {
		facts.ClaimedAt = 0
	}
	if c.archived {
		facts.State = "archived"
	}
	if workspace := c.order.Workspace; workspace != nil {
		facts.Workspace = workspace.Kind + " " + cmp.Or(workspace.SourcePath, workspace.Path)
	}
	return facts
}

func storedAuthority(access *board.WorkspaceAccess) input.StoredAuthority {
	switch {
	case access == nil:
		return input.StoredAuthority{Kind: "none"}
	case access.Unrestricted:
		return input.StoredAuthority{Kind: "unrestricted", Writable: true}
	}
	return input.StoredAuthority{Kind: "restricted", Roots: access.Roots, Writable: access.Writable}
}

// cardByID gives a card that is gone the status "deleted".
func cardByID(ctx context.Context, state openclaw.State, id string) (runCard, error) {
	cards, err := readRunCards(ctx, state, id, true)
	if len(cards) == 0 {
		return runCard{id: id, status: "deleted"}, err
	}
	return cards[0], err
}

// hasSession compares whole keys, since board ids and card ids both hold dashes.
func (c runCard) hasSession(run Session) bool {
	_, rest := run.splitKey()
	return strings.EqualFold(rest, openclaw.WorkerSessionKey("", c.board, c.id))
}

// heldBy reports whether the card is running for this run. Blocking it for any other, such as a
// chat in its session, would reopen a finished card or take the claim from a worker.
func (c runCard) heldBy(run Session) bool { return c.status == "running" && c.startedFor(run) }

func (c runCard) startedFor(run Session) bool {
	if run.RunID == "" {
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
	_, at, _ := Session{RunID: c.runID}.dispatch()
	return at < c.claimedAt
}

// findRunCard finds the one card that a run names. With an error, the card holds what is known.
func findRunCard(ctx context.Context, state openclaw.State, run Session) (runCard, error) {
	id, _, dispatched := run.dispatch()
	cards, err := readRunCards(ctx, state, id, dispatched)
	if err != nil {
		return runCard{id: id}, err
	}
	if dispatched {
		if len(cards) == 0 {
			return runCard{id: id}, fmt.Errorf("%w: %s", board.ErrNoCard, id)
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
		return cardByID(ctx, state, found[0].id)
	}
	return runCard{}, fmt.Errorf("%w: cards %s and %s have the same session", errMismatch, found[0].id, found[1].id)
}

// readRunCards reads the card with this id, or else every card.
func readRunCards(ctx context.Context, state openclaw.State, id string, byID bool) ([]runCard, error) {
	db, err := sqlite.OpenToRead(ctx, state.Path(openclaw.BoardDB))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer db.Close()
	query, args := `
		SELECT id, title, coalesce(agent_id, ''), status, coalesce(run_id, ''),
			coalesce(iif(automation_json NOTNULL AND NOT json_valid(automation_json), board_id,
				automation_json ->> 'boardId'), ''),
			CAST(coalesce(iif(json_valid(claim_json), claim_json ->> 'claimedAt', 0), 0) AS INTEGER),
			coalesce(archived_at, 0) != 0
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
		if err := rows.Scan(&c.id, &c.title, &c.agent, &c.status, &c.runID, &c.board, &c.claimedAt, &c.archived); err != nil {
			return nil, err
		}
		cards = append(cards, c)
	}
	if err := cmp.Or(rows.Err(), rows.Close()); err != nil || !byID || len(cards) == 0 {
		return cards, err
	}
	cards[0].order, err = board.FindWorkOrder(ctx, db, id)
	return cards, err
}
