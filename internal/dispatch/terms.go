package dispatch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/approval"
)

// Terms stand for all that a card's worker would get. A start that is given them is made only while they hold.
type Terms = approval.Terms

// Terms gives those of a card as it was read, under the config as it is now.
func (d Dispatcher) Terms(ctx context.Context, card *board.Card) (Terms, error) {
	inst, err := openclaw.Open(ctx, d.Location, "")
	if err != nil {
		return "", err
	}
	defer inst.Close()
	return d.termsOn(ctx, inst, card)
}

// termsOn goes by the agent's own model, since another is the choice of whoever starts the card.
func (d Dispatcher) termsOn(ctx context.Context, inst *openclaw.Installation, card *board.Card) (Terms, error) {
	look, err := facts.NewLook(inst, facts.Options{PathMap: d.PathMap})
	if err != nil {
		return "", err
	}
	defer look.Close()
	var given board.Instructions
	err = d.Board.Read(ctx, func(tx *board.Tx) (err error) {
		given, err = tx.Instructions(card)
		tx.Damaged = nil // other cards are not this question's to report
		return err
	})
	if err != nil {
		return "", err
	}
	return approval.TermsOf(given, look.Approvals.Confinement(ctx, card.WorkOrder())), nil
}

// changeSinceSeen says how a card is no longer what the caller saw. With no change or no terms, it is empty.
func (s *starter) changeSinceSeen(ctx context.Context, card *board.Card) (string, error) {
	seen, bound := s.seen[card.ID]
	if !bound {
		return "", nil
	}
	now, err := s.Terms(ctx, card)
	if err != nil {
		return "", fmt.Errorf("card %s: %w", card.ID, err)
	}
	changed := seen.Differences(now)
	if len(changed) == 0 {
		return "", nil
	}
	return "it changed after it was shown: " + strings.Join(changed, ", "), nil
}

// noteChanges makes an obstacle of each change to a card of the queue since the caller saw it.
func (s *starter) noteChanges(ctx context.Context, line queue) (err error) {
	for _, card := range line.cards {
		line.changes[card.ID], err = s.changeSinceSeen(ctx, card)
		if err != nil {
			return err
		}
	}
	return nil
}

// changeSinceJudged reads a card again, as the last step before its start. It is empty if the card may go ahead.
func (s *starter) changeSinceJudged(ctx context.Context, judged *board.Card) (string, error) {
	current, change, err := s.whereabouts(ctx, judged.ID, judged.Status)
	if err != nil || change != "" {
		return change, err
	}
	change, err = s.changeSinceSeen(ctx, current)
	if change == "" && !reflect.DeepEqual(current.WorkOrder(), judged.WorkOrder()) {
		change = "it changed while it was being judged"
	}
	return change, err
}

// whereabouts reads a card, and says what became of it unless it is still on the board with that status.
// A card that is gone or damaged is no error, since it must not hold up the others.
func (d Dispatcher) whereabouts(ctx context.Context, id, status string) (card *board.Card, change string, err error) {
	card, err = d.Card(ctx, id)
	_, damaged := errors.AsType[board.Damage](err)
	switch {
	case errors.Is(err, board.ErrNoCard):
		return nil, "it has been deleted", nil
	case damaged:
		return nil, "it can no longer be read", nil
	case err != nil:
		return nil, "", fmt.Errorf("card %s: %w", id, err)
	case card.Archived():
		return card, "it has been archived", nil
	case card.Status != status:
		return card, "its status is now " + card.Status, nil
	}
	return card, "", nil
}
