package workboard

import (
	"cmp"
	"database/sql"
	"math"
	"strings"
)

// Feed is a page of notifications, and the subscription that chose them, if one did.
type Feed struct {
	Subscription *Subscription  `json:"subscription,omitzero"`
	Events       []Notification `json:"events"`
}

// feedQuery joins the stored notifications with one for each stale card. Rank sorts an absent sequence last.
const feedQuery = `
	WITH card AS (
		SELECT id, iif(json_valid(stale_json), stale_json, NULL) AS stale,
			coalesce(nullif(session_key, ''), execution_session_key) AS session, coalesce(nullif(run_id, ''), execution_run_id) AS run
		FROM workboard_cards WHERE %cards
	), event AS (
		SELECT card_id, n.id, kind, created_at AS at, sequence, message, session_key, run_id,
			coalesce(nullif(session_key, ''), session) AS session, coalesce(nullif(run_id, ''), run) AS run
		FROM card JOIN workboard_card_notifications n ON card_id = card.id
		UNION ALL
		SELECT id, 'stale:' || id || ':' || at, 'stale', at, at * 1000, stale ->> 'reason', session, run, session, run
		FROM (SELECT *, CAST(stale ->> 'detectedAt' AS INTEGER) AS at FROM card) WHERE at IS NOT NULL
	)
	SELECT card_id, id, kind, at, sequence, message, session_key, run_id
	FROM (SELECT *, coalesce(nullif(sequence, 0), 0x7fffffffffffffff) AS rank FROM event)
	WHERE ? IN ('', session) AND ? IN ('', run) AND instr(?, ',' || kind || ',') AND (at, rank, id) > (?, ?, ?)
	ORDER BY at, rank, id`

// Notifications reads the events of a subscription past its cursor, or those of a card, a board or all boards.
func (tx *Tx) Notifications(in Input) (Feed, error) {
	if in["advance"] == true {
		return Feed{}, refuse("reading moves no cursor; use workboard.notifications.advance")
	}
	return tx.feed(in)
}

// Advance reads a subscription's events and moves its cursor to the last of them.
func (tx *Tx) Advance(in Input) (Feed, error) {
	if in.Text("subscriptionId") == "" {
		return Feed{}, refuse("subscriptionId is required")
	}
	feed, err := tx.feed(in)
	if err != nil || len(feed.Events) == 0 {
		return feed, err
	}
	s, last := feed.Subscription, feed.Events[len(feed.Events)-1]
	s.LastEventAt, s.LastEventID, s.LastEventSequence, s.DeliveredEventIDs, s.UpdatedAt = last.CreatedAt, last.ID, last.Sequence, nil, tx.Now
	return feed, subscriptionRecords.save(tx, s)
}

func (tx *Tx) feed(in Input) (feed Feed, err error) {
	var c checker
	id, board, card := c.text(in, "subscriptionId", 120), c.board(in, "boardId"), c.text(in, "cardId", 120)
	if c.err != nil {
		return Feed{}, c.err
	}
	if id != "" {
		if feed.Subscription, err = subscriptionRecords.find(tx, id); feed.Subscription == nil {
			return Feed{}, cmp.Or(err, refuse("no such subscription: %s", id))
		}
	}
	s := valueOf(feed.Subscription)
	cards := Filter{Board: cmp.Or(s.BoardID, board), Unarchived: true}
	if card = cmp.Or(s.CardID, card); card != "" {
		cards = Filter{Where: "id = ?", Args: []any{card}, Unarchived: true}
	}
	feed.Events, err = tx.eventsAfter(s, cards, int(min(max(in.Whole("limit", 50), 1), 200)))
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
	args = append(args, s.SessionKey, s.RunID, ","+strings.Join(kinds, ",")+",", at, cmp.Or(s.LastEventSequence, math.MaxInt64), s.LastEventID)
	rows, err := tx.conn.QueryContext(tx.ctx, strings.Replace(feedQuery, "%cards", where, 1), args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	// The page is counted here: with LIMIT, a page of damaged rows would hide all that follow.
	for len(events) < limit && rows.Next() {
		if event, ok := tx.scanEvent(rows); ok {
			events = append(events, event)
		}
	}
	return events, rows.Err()
}

func (tx *Tx) scanEvent(rows *sql.Rows) (n Notification, ok bool) {
	var card string
	err := rows.Scan(optional(&card), needed(&n.ID), needed(&n.Kind), neededInt(&n.CreatedAt), optionalInt(&n.Sequence),
		needed(&n.Message), optional(&n.SessionKey), optional(&n.RunID))
	if err != nil {
		tx.report(Damage{CardID: card, Problem: "a notification's " + problem(err)})
	}
	return n, err == nil
}
