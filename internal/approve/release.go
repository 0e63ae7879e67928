package approve

import (
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
)

const codeRequired = "approval.required"

// Block is what became of a card's block. It is empty for a card that had none.
type Block string

// The outcomes of [Approvals.Release].
const (
	Released     Block = "ready"
	StillBlocked Block = "blocked"
)

// Result is an approval that has just been given.
type Result struct {
	approval.Status
	Card Block `json:"cardStatus,omitempty"`
}

// Release makes a card ready that the plugin blocked for want of an approval, and for nothing else.
func (a Approvals) Release(ctx context.Context, cardID string) (outcome Block, err error) {
	state, err := statedir.Locate(a.Location)
	if err != nil {
		return "", err
	}
	store := board.Store{State: state}
	err = store.Read(ctx, func(tx *board.Tx) error {
		card, err := tx.Card(cardID)
		if err == nil && card.Status == "blocked" {
			outcome = StillBlocked
		}
		return err
	})
	if outcome == "" {
		return "", err
	}
	listing, err := record.List(ctx, state, record.Filter{Card: cardID, Code: codeRequired})
	if err != nil || len(listing.Decisions) == 0 {
		return StillBlocked, err
	}
	err = store.Write(ctx, func(tx *board.Tx) error {
		outcome = StillBlocked
		card, err := tx.Card(cardID)
		if err != nil || !slices.ContainsFunc(listing.Decisions, func(r record.Record) bool { return holds(r, card) }) {
			return err
		}
		outcome = Released
		_, err = tx.TakeBackBlock(board.Target{ID: cardID})
		return err
	})
	if err != nil {
		return StillBlocked, err
	}
	return outcome, nil
}

// holds reports whether a decision, with its one reason, is why a card is blocked now. The plugin leaves the decision's
// id in its block, and records it afterwards.
func holds(decision record.Record, card *board.Card) bool {
	if card.Status != "blocked" || !decision.Blocked || len(decision.Codes()) != 1 {
		return false
	}
	movedSince := slices.ContainsFunc(card.Events, func(event board.Event) bool {
		return event.FromStatus != event.ToStatus && event.ToStatus != "" && event.At > decision.Time.UnixMilli()
	})
	for _, notification := range slices.Backward(card.Metadata.Notifications) {
		if notification.Kind == "failed" {
			return !movedSince && strings.Contains(notification.Message, decision.ID)
		}
	}
	return false
}
