package dispatch

import (
	"cmp"
	"slices"
	"time"

	"github.com/remit/remit/internal/workboard"
)

// queue is the ready cards in the order in which they are tried, and what keeps their owners busy.
type queue struct {
	now     int64
	cards   []*workboard.Card
	damaged []workboard.Damage
	holders map[string]*workboard.Card // by owner
	reviews map[string]*workboard.Card
}

// readHolders looks at every board, since an owner has one slot across all of them.
func readHolders(tx *workboard.Tx, waitForReview bool) (queue, error) {
	line := queue{now: tx.Now, holders: map[string]*workboard.Card{}, reviews: map[string]*workboard.Card{}}
	cards, err := tx.Cards(workboard.Filter{
		Unarchived: true, Summary: true,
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
	return line, err
}

func readQueue(tx *workboard.Tx, options Options) (queue, error) {
	// Earlier lists of the transaction have met the same damage, which this list must report again.
	earlier := tx.Damaged
	tx.Damaged = nil
	ready, err := tx.Cards(workboard.Filter{Board: options.Board, Statuses: []string{"ready"}, Unarchived: true})
	if err != nil {
		return queue{}, err
	}
	damaged := slices.Clone(tx.Damaged)
	line, err := readHolders(tx, options.WaitForReview)
	line.damaged, tx.Damaged = damaged, earlier

	rank := func(card *workboard.Card) int { return slices.Index(workboard.Priorities, card.Priority) }
	slices.SortStableFunc(ready, func(a, b *workboard.Card) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a.Position, b.Position), cmp.Compare(a.CreatedAt, b.CreatedAt))
	})
	// Each owner's best card goes first. The others are tried only if that one does not start.
	var fallbacks []*workboard.Card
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
func (q queue) obstacle(card *workboard.Card) (outcome Outcome, waits bool) {
	owner := card.SlotOwner(q.now)
	outcome = Outcome{CardID: card.ID, Title: card.Title, Owner: owner}
	if card.HasLiveClaim(q.now) {
		claim := card.Metadata.Claim
		until := time.UnixMilli(claim.ExpiresAt).UTC().Format(time.RFC3339)
		return outcome.waiting(causeClaimed, card, "%s has claimed it until %s", claim.OwnerID, until), true
	}
	if holder := q.holders[owner]; holder != nil {
		return outcome.waiting(causeBusy, holder, "%s is busy with %s", owner, describe(holder)), true
	}
	if review := q.reviews[owner]; review != nil {
		return outcome.waiting(causeReview, review, "%s has %s in review", owner, describe(review)), true
	}
	return outcome, false
}
