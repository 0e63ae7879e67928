package dispatch

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
)

// queue is the ready cards in the order in which they are tried, and what keeps their owners busy.
type queue struct {
	now     int64
	cards   []*board.Card
	damaged []board.Damage
	holders map[string]*board.Card // by owner
	reviews map[string]*board.Card
	advice  map[string]string // how to free the owner from its holder
	changes map[string]string // by card: how it differs from what the caller saw
}

// readHolders looks at every board, since an owner has one slot across all of them.
func readHolders(tx *board.Tx, waitForReview bool) (queue, error) {
	line := queue{
		now: tx.Now, holders: map[string]*board.Card{}, reviews: map[string]*board.Card{}, advice: map[string]string{},
		changes: map[string]string{},
	}
	cards, err := tx.Cards(board.Filter{
		Unarchived: true, Summary: true, With: []string{"workboard_card_links"},
		Where: "(status IN ('running', 'review') OR execution_status = 'running' OR claim_json IS NOT NULL)",
	})
	for _, card := range slices.Backward(cards) {
		if card.HoldsSlot(tx.Now) {
			line.holders[card.SlotOwner(tx.Now)] = card
		}
		if waitForReview && card.Status == "review" {
			line.reviews[card.SlotOwner(tx.Now)] = card
		}
	}
	for owner, holder := range line.holders {
		if err == nil {
			line.advice[owner], err = howToFree(tx, holder)
		}
	}
	return line, err
}

// howToFree gives the command that ends a card's hold on its owner. It is empty for a worker's claim,
// which ends with the work or lapses.
func howToFree(tx *board.Tx, holder *board.Card) (string, error) {
	claim := holder.Metadata.Claim
	if claim != nil && claim.ExpiresAt != 0 && holder.Status == "running" {
		return "", nil
	}
	cause := "nobody has claimed"
	if claim != nil {
		cause = "is still claimed"
	}
	mayStay, err := tx.MayKeepStatus(holder)
	command := tx.Shell().Remit("workboard reclaim", holder.ID)
	if holder.Status == "running" || !mayStay {
		command += " --status blocked" // and not ready, or it would take the slot again
	}
	return fmt.Sprintf(", which %s. If that work is over: %s", cause, command), err
}

func readQueue(tx *board.Tx, options Options) (queue, error) {
	ready, err := tx.Cards(board.Filter{Board: options.Board, Statuses: []string{"ready"}, Unarchived: true})
	if err != nil {
		return queue{}, err
	}
	damaged := slices.Clone(tx.Damaged)
	line, err := readHolders(tx, options.WaitForReview)
	line.damaged, tx.Damaged = damaged, nil // these become outcomes, not notes

	rank := func(card *board.Card) int { return slices.Index(board.Priorities, card.Priority) }
	slices.SortStableFunc(ready, func(a, b *board.Card) int {
		return cmp.Or(
			cmp.Compare(rank(b), rank(a)), cmp.Compare(a.Position, b.Position), cmp.Compare(a.CreatedAt, b.CreatedAt),
		)
	})
	// Each owner's best card goes first. The others are tried only if that one does not start.
	var fallbacks []*board.Card
	seen := map[string]bool{}
	for _, card := range ready {
		if owner := card.SlotOwner(tx.Now); seen[owner] {
			fallbacks = append(fallbacks, card)
		} else {
			seen[owner], line.cards = true, append(line.cards, card)
		}
	}
	line.cards = append(line.cards, fallbacks...)
	return line, err
}

// obstacle begins a card's outcome, and reports whether the card has to wait.
func (q queue) obstacle(card *board.Card) (outcome Outcome, waits bool) {
	owner := card.SlotOwner(q.now)
	outcome = Outcome{CardID: card.ID, Title: card.Title, Owner: owner}
	if change := q.changes[card.ID]; change != "" {
		return outcome.changed(change), true
	}
	if card.HasLiveClaim(q.now) {
		claim := card.Metadata.Claim
		until := time.UnixMilli(claim.ExpiresAt).UTC().Format(time.RFC3339)
		return outcome.waiting(causeClaimed, card, "%s has claimed it until %s", claim.OwnerID, until), true
	}
	if holder := q.holders[owner]; holder != nil {
		return outcome.waiting(causeBusy, holder, "%s is busy with %s%s", owner, describe(holder), q.advice[owner]), true
	}
	if review := q.reviews[owner]; review != nil {
		return outcome.waiting(causeReview, review, "%s has %s in review", owner, describe(review)), true
	}
	return outcome, false
}
