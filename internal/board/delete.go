package board

import (
	"errors"
	"slices"
)

// Deletion is the result of [Tx.Delete].
type Deletion struct {
	Deleted          bool              `json:"deleted"`
	ReferenceUpdates []ReferenceUpdate `json:"referenceUpdates,omitempty"`
}

// ReferenceUpdate is a card that lost its links to a deleted one.
type ReferenceUpdate struct {
	ID                string `json:"id"`
	PreviousUpdatedAt int64  `json:"previousUpdatedAt"`
	UpdatedAt         int64  `json:"updatedAt"`
}

// Delete removes a card, even a damaged one, with its subscriptions, its attachments,
// what was kept for it and all links to it.
func (tx *Tx) Delete(in Target) (Deletion, error) {
	id := in.ID
	switch _, err := tx.Changeable(in); {
	case errors.Is(err, ErrNoCard):
		return Deletion{}, nil
	case err != nil && !errors.As(err, new(Damage)):
		return Deletion{}, err
	}
	for _, statement := range []string{
		"DELETE FROM workboard_attachment_blobs WHERE attachment_id IN (SELECT id FROM " +
			"workboard_card_attachments WHERE card_id = ?)",
		"DELETE FROM workboard_notification_subscriptions WHERE card_id = ?",
		"DELETE FROM workboard_cards WHERE id = ?",
	} {
		if _, err := tx.exec(statement, id); err != nil {
			return Deletion{}, err
		}
	}
	linking, err := tx.Cards(Filter{
		Where: "id IN (SELECT card_id FROM workboard_card_links WHERE target_card_id = ?)", Args: []any{id},
	})
	if err != nil {
		return Deletion{}, err
	}
	result := Deletion{Deleted: true}
	for _, card := range linking {
		next, err := tx.Change(card, ChangeOptions{}, func(next *Card) error {
			next.Metadata.Links = slices.DeleteFunc(next.Metadata.Links, func(link Link) bool { return link.TargetCardID == id })
			return nil
		})
		if err != nil {
			return Deletion{}, err
		}
		result.ReferenceUpdates = append(result.ReferenceUpdates, ReferenceUpdate{card.ID, card.UpdatedAt, next.UpdatedAt})
	}
	return result, nil
}
