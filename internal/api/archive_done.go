package api

import (
	"context"
	"time"

	"github.com/remit/remit/internal/board"
)

// ArchiveDone archives the done cards that were completed before a time. A blank board
// means every board. A dry run gives the same cards as they are now.
func (s *Session) ArchiveDone(
	ctx context.Context, boardID string, before time.Time, dryRun bool,
) (cards []*board.Card, err error) {
	if err := s.MayWrite(ctx, "archive-done"); err != nil && !dryRun {
		return nil, err
	}
	filter := board.Filter{
		Statuses: []string{"done"}, Unarchived: true,
		Where: "coalesce(nullif(completed_at, 0), updated_at) < ?", Args: []any{before.UnixMilli()},
	}
	filter.Board, err = (board.OnBoard{BoardID: boardID}).Board()
	if err != nil {
		return nil, err
	}
	err = s.Board().Read(ctx, func(tx *board.Tx) error {
		cards, err = tx.Cards(filter)
		return err
	})
	if err != nil || dryRun || len(cards) == 0 {
		return cards, err
	}
	archived := []*board.Card{}
	err = s.Board().ChangeEach(ctx, cards, func(tx *board.Tx, card *board.Card) error {
		card, err := tx.Archive(board.ArchiveParams{Target: board.Target{ID: card.ID}})
		archived = append(archived, card)
		return err
	})
	return archived, err
}
