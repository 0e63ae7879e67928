package facts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// ReadCards finds the cards with these ids or unique prefixes, or with none every unarchived ready card.
func ReadCards(ctx context.Context, inst *openclaw.Installation, ids []string) ([]board.WorkOrder, error) {
	path := inst.State.Path(statedir.BoardDB)
	db, err := sqlite.OpenToRead(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		absent := path + " does not exist; if this state is from an older OpenClaw, run " +
			inst.State.Shell().Remit("doctor")
		if len(ids) > 0 {
			return nil, fmt.Errorf("%w: %s (%s)", board.ErrNoCard, ids[0], absent)
		}
		inst.Notes = append(inst.Notes, "the board is empty: "+absent)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer db.Close()

	if len(ids) == 0 {
		cards, err := board.ReadyWorkOrders(ctx, db)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return cards, nil
	}
	cards := make([]board.WorkOrder, len(ids))
	for i, id := range ids {
		cards[i], err = board.FindWorkOrder(ctx, db, id)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return cards, nil
}

// defaultFolders serves only a warning, so a board that cannot be read has none.
func defaultFolders(ctx context.Context, state statedir.State) map[string]string {
	db, err := sqlite.OpenToRead(ctx, state.Path(statedir.BoardDB))
	if err != nil {
		return nil
	}
	defer db.Close()
	folders, _ := board.DefaultFolders(ctx, db)
	return folders
}
