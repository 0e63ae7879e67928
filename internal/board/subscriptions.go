package board

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/param"
)

// Subscription chooses notifications, and keeps a cursor in them. Nothing is pushed to its target.
type Subscription struct {
	ID                string   `json:"id"`
	BoardID           string   `json:"boardId"`
	CardID            string   `json:"cardId,omitzero"`
	SessionKey        string   `json:"sessionKey,omitzero"`
	RunID             string   `json:"runId,omitzero"`
	Target            string   `json:"target,omitzero"`
	EventKinds        []string `json:"eventKinds,omitzero"`
	LastEventAt       int64    `json:"lastEventAt,omitzero"`
	LastEventID       string   `json:"lastEventId,omitzero"`
	LastEventSequence int64    `json:"lastEventSequence,omitzero"`
	// DeliveredEventIDs is the cursor of older releases. It is shown until the first advance, and not obeyed.
	DeliveredEventIDs []string `json:"deliveredEventIds,omitzero"`
	CreatedAt         int64    `json:"createdAt"`
	UpdatedAt         int64    `json:"updatedAt"`
}

var subscriptionRecords = recordsOf[Subscription](SubscriptionsTable, "subscription")

// Source is the board and the card whose events are meant.
type Source struct {
	OnBoard
	CardID string `json:"cardId" names:"card" help:"a card's id"`
}

// SubscribeParams are those of [Tx.Subscribe].
type SubscribeParams struct {
	Source
	WithRun
	Target     string     `json:"target" help:"a name for the subscriber; nothing is sent to it"`
	EventKinds param.List `json:"eventKinds" enum:"completed failed stale" help:"the kinds of event to read; all unless given"`
}

// Subscribe adds a subscription, which starts before the oldest notification.
func (tx *Tx) Subscribe(in SubscribeParams) (*Subscription, error) {
	var c checker
	s := &Subscription{
		ID: newID(), BoardID: cmp.Or(c.board(in.BoardID), defaultBoard), CardID: c.text("cardId", in.CardID, 120),
		SessionKey: c.text("sessionKey", in.SessionKey, 240), RunID: c.text("runId", in.RunID, 160),
		Target:    c.text("target", in.Target, 240),
		CreatedAt: tx.Now, UpdatedAt: tx.Now,
	}
	if s.CardID+s.SessionKey+s.RunID+s.Target == "" {
		c.fail("give at least one of cardId, sessionKey, runId and target")
	}
	for _, kind := range c.items("eventKinds", in.EventKinds) {
		if !slices.Contains(notificationKinds, kind) {
			c.fail("eventKinds may hold only %s", strings.Join(notificationKinds, ", "))
		} else if !slices.Contains(s.EventKinds, kind) {
			s.EventKinds = append(s.EventKinds, kind)
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	return s, subscriptionRecords.save(tx, s)
}

// Subscriptions lists those of a board and a card, or else all, the oldest first.
func (tx *Tx) Subscriptions(in Source) ([]Subscription, error) {
	var c checker
	board, card := c.board(in.BoardID), c.text("cardId", in.CardID, 120)
	if c.err != nil {
		return nil, c.err
	}
	return subscriptionRecords.list(
		tx, "?1 IN ('', board_id) AND ?2 IN ('', card_id) ORDER BY created_at, id", board, card,
	)
}

// SubscriptionID names a subscription.
type SubscriptionID struct {
	ID string `json:"id" required:"yes" help:"the subscription's id"`
}

// Unsubscribe removes a subscription, even a damaged one.
func (tx *Tx) Unsubscribe(in SubscriptionID) (Deletion, error) {
	if in.ID == "" {
		return Deletion{}, refuse("a subscription's id is required")
	}
	return subscriptionRecords.remove(tx, in.ID)
}
