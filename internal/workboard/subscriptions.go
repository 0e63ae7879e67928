package workboard

import (
	"cmp"
	"slices"
	"strings"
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

var subscriptionRecords = records[Subscription]{
	"workboard_notification_subscriptions", "subscription",
	`id board_id card_id session_key run_id target event_kinds_json last_event_at last_event_id last_event_sequence
	delivered_event_ids_json created_at updated_at`,
	func(s *Subscription) []any {
		return []any{
			needed(&s.ID), needed(&s.BoardID), optional(&s.CardID), optional(&s.SessionKey), optional(&s.RunID), optional(&s.Target),
			asJSON(&s.EventKinds), optionalInt(&s.LastEventAt), optional(&s.LastEventID), optionalInt(&s.LastEventSequence),
			asJSON(&s.DeliveredEventIDs), neededInt(&s.CreatedAt), neededInt(&s.UpdatedAt),
		}
	},
}

// Subscribe adds a subscription, which starts before the oldest notification.
func (tx *Tx) Subscribe(in Input) (*Subscription, error) {
	var c checker
	s := &Subscription{
		ID: newID(), BoardID: cmp.Or(c.board(in, "boardId"), defaultBoard), CardID: c.text(in, "cardId", 120),
		SessionKey: c.text(in, "sessionKey", 240), RunID: c.text(in, "runId", 160), Target: c.text(in, "target", 240),
		CreatedAt: tx.Now, UpdatedAt: tx.Now,
	}
	if s.CardID+s.SessionKey+s.RunID+s.Target == "" {
		c.fail("give at least one of cardId, sessionKey, runId and target")
	}
	for _, entry := range c.entries(in, "eventKinds") {
		kind, _ := entry.(string)
		if kind = trim(kind); !slices.Contains(notificationKinds, kind) {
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

// Subscriptions lists those of the input's board and card, or else all, the oldest first.
func (tx *Tx) Subscriptions(in Input) ([]Subscription, error) {
	var c checker
	board, card := c.board(in, "boardId"), c.text(in, "cardId", 120)
	if c.err != nil {
		return nil, c.err
	}
	return subscriptionRecords.list(tx, "?1 IN ('', board_id) AND ?2 IN ('', card_id) ORDER BY created_at, id", board, card)
}

// Unsubscribe removes a subscription, even a damaged one.
func (tx *Tx) Unsubscribe(in Input) (Deletion, error) {
	if in.Text("id") == "" {
		return Deletion{}, refuse("a subscription's id is required")
	}
	return subscriptionRecords.remove(tx, in.Text("id"))
}
