package dispatch

import (
	"context"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/gatekeeper"
)

// Start starts one card, by its whole id, with no data pass. The model is provider/model or an
// alias, or empty for the agent's own.
func (d Dispatcher) Start(ctx context.Context, id, model string) (Outcome, error) {
	return d.StartAsSeen(ctx, id, model, nil)
}

// StartAsSeen is [Dispatcher.Start] only while the card has these terms, unless they are nil.
func (d Dispatcher) StartAsSeen(ctx context.Context, id, model string, seen *Terms) (Outcome, error) {
	var card *board.Card
	var settled string
	var line queue
	// The Gateway settles the card itself, so a card that does not start stays as it was.
	err := d.Board.Read(ctx, func(tx *board.Tx) (err error) {
		card, err = tx.Card(id)
		if err != nil {
			return err
		}
		settled, err = tx.SettledStatus(card)
		if err != nil {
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
	s.settledStatus, line.cards = settled, []*board.Card{card}
	if seen != nil {
		s.seen = map[string]Terms{card.ID: *seen}
	}
	if err := s.noteChanges(ctx, line); err != nil {
		return Outcome{}, err
	}
	outcome, waits := line.obstacle(card)
	reasons, err := gatekeeper.Unstartable(ctx, s.Board.State.Shell(), s.statusFacts(card))
	switch {
	case err != nil:
		return Outcome{}, err
	case len(reasons) > 0:
		return outcome.refusedFor(reasons), nil
	case waits:
		d.explain(ctx, line, outcome)
		return s.judgeOutOfTurn(ctx, card, outcome)
	}
	if err := s.connect(ctx); err != nil && (!d.DryRun || !s.goesWithout(err)) {
		return Outcome{}, err
	}
	if s.startsOnlyBoards() {
		outcomes := []Outcome{outcome}
		err := s.startBoard(ctx, line, line.cards, 1, outcomes)
		return outcomes[0], err
	}
	return s.start(ctx, card, outcome)
}
