package board

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"strings"

	"github.com/remit/remit/internal/sqlite"
)

// Feed is a page of notifications, and the subscription that chose them, if one did.
type Feed struct {
	Subscription *Subscription  `json:"subscription,omitzero"`
	Events       []Notification `json:"events"`
}

var (
	feedRows    = sqlite.Map(notificationsChild.Table, reflect.TypeFor[Notification]())
	errPageFull = errors.New("the page is full")
)

// feedQuery gives rows of [notificationsChild]: the stored ones, and one for each stale card. Rank
// sorts an absent sequence last.
const feedQuery = `
	WITH card AS (
		SELECT id, iif(json_valid(stale_json), stale_json, NULL) AS stale,
			coalesce(nullif(session_key, ''), execution_session_key) AS session,
			coalesce(nullif(run_id, ''), execution_run_id) AS run
		FROM workboard_cards WHERE %cards
	), event AS (
		SELECT card_id, n.id, kind, created_at AS at, sequence, message, session_key, run_id,
			coalesce(nullif(session_key, ''), session) AS session, coalesce(nullif(run_id, ''), run) AS run
		FROM card JOIN workboard_card_notifications n ON card_id = card.id
		UNION ALL
		SELECT id, 'stale:' || id || ':' || at, 'stale', at, at * 1000, stale ->> 'reason', session, run, session, run
		FROM (SELECT *, CAST(stale ->> 'detectedAt' AS INTEGER) AS at FROM card) WHERE at IS NOT NULL
	)
	SELECT card_id, 0, id, kind, message, at, sequence, session_key, run_id
	FROM (SELECT *, coalesce(nullif(sequence, 0), 0x7fffffffffffffff) AS rank FROM event)
	WHERE ? IN ('', session) AND ? IN ('', run) AND instr(?, ',' || kind || ',') AND (at, rank, id) > (?, ?, ?)
	ORDER BY at, rank, id`

// FeedParams are those of [Tx.Notifications].
type FeedParams struct {
	SubscriptionID string `json:"subscriptionId" help:"the subscription's id"`
	Source
	WithLimit
	Advance bool `json:"advance"`
}

// Notifications reads the events of a subscription past its cursor, or those of a card, a board or all boards.
func (tx *Tx) Notifications(in FeedParams) (Feed, error) {
	if in.Advance {
		return Feed{}, refuse("reading moves no cursor; use workboard.notifications.advance")
	}
	return tx.feed(in)
}

// AdvanceParams are those of [Tx.Advance].
type AdvanceParams struct {
	FeedParams `requires:"subscriptionId" without:"boardId cardId"`
}

// Advance reads a subscription's events and moves its cursor to the last of them.
func (tx *Tx) Advance(in AdvanceParams) (Feed, error) {
	if in.SubscriptionID == "" {
		return Feed{}, missing("subscriptionId")
	}
	feed, err := tx.feed(in.FeedParams)
	if err != nil || len(feed.Events) == 0 {
		return feed, err
	}
	s, last := feed.Subscription, feed.Events[len(feed.Events)-1]
	s.LastEventAt = last.CreatedAt
	s.LastEventID = last.ID
	s.LastEventSequence = last.Sequence
	s.DeliveredEventIDs = nil
	s.UpdatedAt = tx.Now
	return feed, subscriptionRecords.save(tx, s)
}

func (tx *Tx) feed(in FeedParams) (feed Feed, err error) {
	var c checker
	id := c.text("subscriptionId", in.SubscriptionID, 120)
	board := c.board(in.BoardID)
	card := c.text("cardId", in.CardID, 120)
	if c.err != nil {
		return Feed{}, c.err
	}
	if id != "" {
		feed.Subscription, err = subscriptionRecords.find(tx, id)
		if feed.Subscription == nil {
			return Feed{}, cmp.Or(err, refuse("no such subscription: %s", id))
		}
	}
	s := valueOf(feed.Subscription)
	cards := Filter{Board: cmp.Or(s.BoardID, board), Unarchived: true}
	card = cmp.Or(s.CardID, card)
	if card != "" {
		cards = Filter{Where: "id = ?", Args: []any{card}, Unarchived: true}
	}
	feed.Events, err = tx.eventsAfter(s, cards, in.limit())
	return feed, err
}

func (tx *Tx) eventsAfter(s Subscription, cards Filter, limit int) (events []Notification, err error) {
	kinds := s.EventKinds
	if len(kinds) == 0 {
		kinds = notificationKinds
	}
	at := s.LastEventAt
	if at == 0 && s.LastEventID == "" {
		at = math.MinInt64
	}
	where, args := cards.sql()
	args = append(args, s.SessionKey, s.RunID, ","+strings.Join(kinds, ",")+",", at,
		cmp.Or(s.LastEventSequence, math.MaxInt64), s.LastEventID)
	query := strings.Replace(feedQuery, "%cards", where, 1)
	rows, err := tx.conn.QueryContext(tx.ctx, query, args...) //nolint:rowserrcheck // Each does
	if err != nil {
		return nil, err
	}
	// The page is counted here: with LIMIT, a page of damaged rows would hide all that follow.
	err = sqlite.Each(rows, feedRows.Table, func(row sqlite.Row) error {
		var event Notification
		if len(events) == limit {
			return errPageFull
		}
		if err := feedRows.Read(row, &event); err != nil {
			tx.report(Damage{CardID: row.Text("card_id"), Problem: "a notification's " + err.Error()})
		} else {
			events = append(events, event)
		}
		return nil
	})
	if errors.Is(err, errPageFull) {
		return events, nil
	}
	return events, err
}
