package enforce

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"sync"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// boardReader keeps the board open between its uses, since opening takes much longer than reading a card.
// Its zero value is ready, and it is safe for concurrent use.
type boardReader struct {
	mu sync.Mutex
	db *sql.DB
}

// cards reads the card with this id, or else every card.
func (b *boardReader) cards(ctx context.Context, state statedir.State, id string, byID bool) ([]runCard, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var err error
	if b.db == nil {
		b.db, err = sqlite.OpenToRead(ctx, state.Path(statedir.BoardDB))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var orders []board.WorkOrder
	if byID {
		orders, err = board.WorkOrdersWithID(ctx, b.db, id)
	} else {
		orders, err = board.AllWorkOrders(ctx, b.db)
	}
	cards := make([]runCard, len(orders))
	for i, order := range orders {
		cards[i] = runCard{order}
	}
	return cards, err
}

func (b *boardReader) card(ctx context.Context, state statedir.State, id string) (runCard, error) {
	cards, err := b.cards(ctx, state, id, true)
	if len(cards) == 0 {
		return runCard{board.WorkOrder{ID: id, Status: "deleted"}}, err
	}
	return cards[0], err
}

// close makes the next use open the file that is there by then.
func (b *boardReader) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.db != nil {
		_ = b.db.Close() // nothing was written
		b.db = nil
	}
}
