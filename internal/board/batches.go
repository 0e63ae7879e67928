package board

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// batchSize keeps the write lock for some tens of milliseconds. A Gateway waits five seconds for it.
const batchSize = 200

// ChangeEach visits cards that were chosen in an earlier [Store.Read], in short transactions. It
// passes over a card that has been changed or deleted since. After a failure, earlier batches stay.
func (s Store) ChangeEach(ctx context.Context, cards []*Card, change func(*Tx, *Card) error) error {
	var held time.Duration
	for batch := range slices.Chunk(cards, batchSize) {
		if s.memory == nil {
			time.Sleep(held / 3) // SQLite has no queue: a writer that waits has to find the lock free
		}
		err := s.Write(ctx, func(tx *Tx) error {
			defer func(start time.Time) { held = time.Since(start) }(time.Now())
			return tx.eachUnchanged(batch, change)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachUnchanged visits the cards whose stored updated_at is still theirs.
func (tx *Tx) eachUnchanged(cards []*Card, visit func(*Tx, *Card) error) error {
	stored := map[string]int64{}
	where, args := withIDs(idsOf(cards)).sql()
	err := tx.each("SELECT id, CAST(updated_at AS INTEGER) FROM workboard_cards WHERE "+where, args,
		func(rows *sql.Rows) error {
			var id string
			var updatedAt sql.NullInt64
			err := rows.Scan(&id, &updatedAt)
			stored[id] = updatedAt.Int64
			return err
		})
	if err != nil {
		return err
	}
	for _, card := range cards {
		if at, found := stored[card.ID]; !found || at != card.UpdatedAt {
			continue
		}
		if err := visit(tx, card); err != nil {
			return err
		}
	}
	return nil
}

func idsOf(cards []*Card) []string {
	ids := make([]string, len(cards))
	for i, card := range cards {
		ids[i] = card.ID
	}
	return ids
}
