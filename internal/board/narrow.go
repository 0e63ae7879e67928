package board

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"time"

	"github.com/remit/remit/policy"
)

// A Gateway waits 5 s for the write lock, and looks for it at most 0.1 s apart.
const (
	cardsPerWrite = 1000
	writePause    = 120 * time.Millisecond
)

// WriteEach runs a function for each number below count, in transactions that are short enough for a Gateway beside
// it. It returns how many were committed.
func (s Store) WriteEach(ctx context.Context, count int, run func(tx *Tx, i int) error) (int, error) {
	for start := 0; start < count; start += cardsPerWrite {
		if start > 0 {
			time.Sleep(writePause)
		}
		err := s.Write(ctx, func(tx *Tx) error {
			for i := start; i < min(start+cardsPerWrite, count); i++ {
				if err := run(tx, i); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return start, err
		}
	}
	return count, nil
}

// Narrowing is a change to a card's authority. It is stored, and is all that [Tx.Unnarrow] needs.
type Narrowing struct {
	CardID string            `json:"cardId"`
	Before *policy.Authority `json:"before,omitzero"`
	After  *policy.Authority `json:"after"`
	// UpdatedAt is the time that it gave the card. Any later write gives it another.
	UpdatedAt int64 `json:"updatedAt"`
}

// Narrow gives a card another authority, unless it runs or is no longer as it was judged. It returns the card's new
// time, or else 0.
func (tx *Tx) Narrow(judged WorkOrder, access *policy.Authority, at time.Time) (int64, error) {
	found, err := workOrders(tx.ctx, tx.conn, "id = ? AND status != 'running'", judged.ID)
	if err != nil || len(found) == 0 {
		return 0, err
	}
	now := found[0]
	if now.AgentID != judged.AgentID || !reflect.DeepEqual(now.Workspace, judged.Workspace) ||
		!reflect.DeepEqual(now.Access, judged.Access) {
		return 0, nil
	}
	return tx.setAuthority(judged.ID, access, at.UnixMilli())
}

// setAuthority writes the card's own row and no event, so that a whole board takes little time under the lock.
func (tx *Tx) setAuthority(id string, access *policy.Authority, at int64) (updatedAt int64, err error) {
	text, err := Marshal(access)
	if err != nil {
		return 0, err
	}
	err = tx.conn.QueryRowContext(tx.ctx, `UPDATE workboard_cards SET updated_at = max(?1, updated_at + 1),
		automation_json = iif(?2 = 'null',
			nullif(json_remove(CAST(automation_json AS TEXT), '$.workspaceAccess'), '{}'),
			json_set(coalesce(nullif(CAST(automation_json AS TEXT), ''), '{}'), '$.workspaceAccess', json(?2)))
		WHERE id = ?3 RETURNING CAST(updated_at AS INTEGER)`, at, string(text), id).Scan(&updatedAt)
	return updatedAt, err
}

// Standing is how a card relates to a [Narrowing].
type Standing int

// A card is untouched since, has its old authority again, has changed otherwise, or is gone.
const (
	AsNarrowed Standing = iota
	AsBefore
	Changed
	Deleted
)

// SinceNarrowing says what has become of a card.
func (tx *Tx) SinceNarrowing(n Narrowing) (title string, _ Standing, _ error) {
	var card WorkOrder
	var automation []byte
	var untouched bool
	err := tx.conn.QueryRowContext(tx.ctx, `SELECT coalesce(title, ''), automation_json,
		updated_at IS ? AND status IS NOT 'running' FROM workboard_cards WHERE id = ?`,
		n.UpdatedAt, n.CardID).Scan(&title, &automation, &untouched)
	card.place(automation)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return "", Deleted, nil
	case err != nil || card.Damage != "":
		return title, Changed, err
	case card.Access.Equal(n.Before):
		return title, AsBefore, nil
	case untouched && card.Access.Equal(n.After):
		return title, AsNarrowed, nil
	}
	return title, Changed, nil
}

// Unnarrow gives a card its old authority back, if it is untouched since. It reports whether it did.
func (tx *Tx) Unnarrow(n Narrowing) (bool, error) {
	_, standing, err := tx.SinceNarrowing(n)
	if err != nil || standing != AsNarrowed {
		return false, err
	}
	_, err = tx.setAuthority(n.CardID, n.Before, tx.Now)
	return err == nil, err
}
