package board

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/sqlite"
)

// ChildKey is what a new child of a card is known by. It has a part that is nil from its parent.
type ChildKey struct {
	IdempotencyKey *string `json:"idempotencyKey"`
	BoardID        *string `json:"boardId"`
	Tenant         *string `json:"tenant"`
}

// derivedKey is the idempotency key of a child that is given none. Children are numbered from 1.
func derivedKey(parentKey string, number int) string {
	key := fmt.Sprintf("%s:child:%d", parentKey, number)
	if parentKey == "" || length(key) > 160 {
		return ""
	}
	return key
}

// ExistingChildren lists the cards that splitting a parent would link to it, in place of making new ones.
func ExistingChildren(
	ctx context.Context, db sqlite.Querier, parentID string, children []ChildKey,
) ([]WorkOrder, error) {
	key, board, tenant := automationField("idempotencyKey"), automationField("boardId"), automationField("tenant")
	var parentKey, parentBoard, parentTenant string
	row := db.QueryRowContext(ctx, "SELECT "+key+", "+board+", "+tenant+" FROM workboard_cards WHERE id = ?", parentID)
	switch err := row.Scan(&parentKey, &parentBoard, &parentTenant); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	}
	var existing []WorkOrder
	for i, child := range children[:min(len(children), maxChildren)] { // OpenClaw refuses more
		childKey := *cmp.Or(child.IdempotencyKey, new(derivedKey(parentKey, i+1)))
		if childKey == "" {
			continue
		}
		childBoard := cmp.Or(strings.ToLower(*cmp.Or(child.BoardID, &parentBoard)), defaultBoard)
		found, err := workOrders(ctx, db, key+" = ? AND "+tenant+" = ?", childKey, *cmp.Or(child.Tenant, &parentTenant))
		if err != nil {
			return nil, err
		}
		existing = append(existing,
			slices.DeleteFunc(found, func(card WorkOrder) bool { return card.Board != childBoard })...)
	}
	return existing, nil
}
