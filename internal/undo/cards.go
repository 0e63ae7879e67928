package undo

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/board"
)

// planCards leaves a card that has changed in any way: what was written onto it since was written for the narrow
// authority, and must not get the wide one.
func (p *Plan) planCards(ctx context.Context) error {
	return board.Store{State: p.state}.Read(ctx, func(tx *board.Tx) error {
		for i := range p.record.Cards {
			card := &p.record.Cards[i]
			title, standing, err := tx.SinceNarrowing(card.Narrowing)
			item := Item{CardID: card.CardID, Title: title, From: card.After, To: card.Before, index: i}
			switch {
			case err != nil:
				return err
			case card.Undone || standing == board.AsBefore:
				card.Undone = true
				p.Already++
			case standing == board.AsNarrowed:
				p.Reverted = append(p.Reverted, item)
			case standing == board.Deleted:
				p.leave(item, "it has been deleted")
			default:
				p.leave(item, changedSince)
			}
		}
		return nil
	})
}

func (p *Plan) revertCards(ctx context.Context) error {
	planned := p.Reverted
	done := make([]bool, len(planned))
	store := board.Store{State: p.state}
	written, err := store.WriteEach(ctx, len(planned), func(tx *board.Tx, i int) (err error) {
		done[i], err = tx.Unnarrow(p.record.Cards[planned[i].index].Narrowing)
		return err
	})
	if err != nil {
		return fmt.Errorf("%w\n%d cards were done; run the command again for the rest", err, written)
	}
	p.Reverted = []Item{}
	for i, item := range planned {
		if done[i] {
			p.record.Cards[item.index].Undone = true
			p.Reverted = append(p.Reverted, item)
		} else {
			p.leave(item, changedSince)
		}
	}
	return nil
}
