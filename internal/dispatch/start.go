package dispatch

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/workboard"
)

// Start starts one card, by its whole id, with no data pass. The model is provider/model or an
// alias, or empty for the agent's own.
func (d Dispatcher) Start(ctx context.Context, id, model string) (Outcome, error) {
	var card, settled *workboard.Card
	var line queue
	// The Gateway settles the card itself, so a card that does not start stays as it was.
	err := d.Board.Rehearse(ctx, func(tx *workboard.Tx) (err error) {
		if card, err = tx.Card(id); err != nil {
			return err
		}
		if settled, err = tx.Settle(card); err != nil {
			return err
		}
		line, err = readHolders(tx, false)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	s, err := d.newStarter(ctx, model)
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	outcome, waits := line.obstacle(card)
	switch {
	case card.Archived():
		return outcome.refused(codeStatus, "the card is archived", "Restore it first."), nil
	case !slices.Contains([]string{"backlog", "todo", "ready"}, settled.Status):
		return outcome.refused(codeStatus, "a card that is "+settled.Status+" cannot start", "Move it to backlog, todo or ready."), nil
	case len(card.Parents()) > 0 && settled.Status != "ready":
		return outcome.refused(codeStatus, "the card's parents are not all done", "Finish them first."), nil
	case waits:
		return outcome, nil
	}
	if err := s.connect(ctx); err != nil && (!d.DryRun || !s.goesWithout(err)) {
		return Outcome{}, err
	}
	return s.start(ctx, card, outcome)
}
