package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
)

func readCards(ctx context.Context, inst *openclaw.Installation, ids []string) ([]workboard.Placement, error) {
	path := inst.State.Path(openclaw.BoardDB)
	db, err := openclaw.ReadDB(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		absent := path + " does not exist; if this state is from an older OpenClaw, run remit doctor"
		if len(ids) > 0 {
			return nil, fmt.Errorf("%w: %s (%s)", ErrNoCard, ids[0], absent)
		}
		inst.Notes = append(inst.Notes, "the board is empty: "+absent)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer db.Close()

	var cards []workboard.Placement
	if len(ids) == 0 {
		cards, err = workboard.ReadyPlacements(ctx, db)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		var card workboard.Placement
		card, err = workboard.FindPlacement(ctx, db, ids[i])
		cards = append(cards, card)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return cards, nil
}
