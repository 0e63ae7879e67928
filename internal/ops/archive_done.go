package ops

import (
	"context"
	"time"

	"github.com/remit/remit/internal/workboard"
)

// ArchiveDone archives the done cards that were completed before a time, all or none. A blank board
// means every board. A dry run gives the same cards as they are now.
func (s *Session) ArchiveDone(ctx context.Context, board string, before time.Time, dryRun bool) (cards []*workboard.Card, err error) {
	if !dryRun && s.Caller.Kind == Read {
		return nil, ErrScope
	}
	filter := workboard.Filter{
		Statuses: []string{"done"}, Unarchived: true,
		Where: "coalesce(nullif(completed_at, 0), updated_at) < ?", Args: []any{before.UnixMilli()},
	}
	if filter.Board, err = (workboard.Input{"boardId": board}).Board(); err != nil {
		return nil, err
	}
	err = s.Board().Read(ctx, func(tx *workboard.Tx) error {
		cards, err = tx.Cards(filter)
		return err
	})
	if err != nil || dryRun || len(cards) == 0 {
		return cards, err
	}
	err = s.Board().Write(ctx, func(tx *workboard.Tx) error {
		cards, err = tx.Cards(filter) // again, now that nobody else can move one
		tx.Damaged = nil              // the first read has reported them
		for i := 0; i < len(cards) && err == nil; i++ {
			cards[i], err = tx.Archive(workboard.Input{"id": cards[i].ID})
		}
		return err
	})
	return cards, err
}
