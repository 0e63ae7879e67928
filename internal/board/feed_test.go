package board

import (
	"strings"
	"testing"
)

func (f Feed) messages() string {
	var messages []string
	for _, event := range f.Events {
		messages = append(messages, event.Message)
	}
	return strings.Join(messages, " ")
}

func newFeedBoard(t *testing.T) *testBoard {
	b := newTestBoard(t)
	do(b, (*Tx).Create,
		`{"title": "A", "sessionKey": "s", "metadata": {"stale": {"detectedAt": 5, "reason": "stale"}, "notifications": [
		{"id": "a", "kind": "failed", "createdAt": 5, "message": "unnumbered"},
		{"id": "b", "kind": "failed", "createdAt": 5, "message": "last", "sessionKey": "other", "runId": "r"},
		{"id": "z", "kind": "completed", "createdAt": 5, "sequence": 1, "message": "numbered"},
		{"id": "y", "kind": "failed", "createdAt": 4, "sequence": 9, "message": "early"}]}}`)
	do(
		b, (*Tx).Create, `{"title": "B", "boardId": "ops", "metadata": {"stale": {"detectedAt": 1, "reason": "elsewhere"}}}`,
	)
	do(b, (*Tx).Archive, `{"id": "%s"}`,
		do(b, (*Tx).Create, `{"title": "C", "metadata": {"stale": {"reason": "archived"}}}`).ID)
	return b
}

func TestCursorGivesEachEventOnce(t *testing.T) {
	t.Parallel()
	b := newFeedBoard(t)
	for filter, want := range map[string]string{
		`"target": "t"`:                                   "early numbered stale unnumbered last",
		`"target": "t", "boardId": "ops"`:                 "elsewhere",
		`"target": "t", "eventKinds": "stale, completed"`: "numbered stale",
		`"sessionKey": "s"`:                               "early numbered stale unnumbered",
		`"runId": "r"`:                                    "last",
	} {
		id := do(b, (*Tx).Subscribe, `{`+filter+`}`).ID
		peeked := do(b, (*Tx).Notifications, `{"subscriptionId": "%s"}`, id).messages()
		var paged []string
		for range 7 {
			paged = append(paged, do(b, (*Tx).Advance, `{"subscriptionId": "%s", "limit": 1}`, id).messages())
		}
		if got := strings.TrimSpace(strings.Join(paged, " ")); got != want || peeked != want {
			t.Errorf("%s: read %q, paged %q", filter, peeked, got)
		}
	}
}

func TestDamagedEventDoesNotHoldUpTheFeed(t *testing.T) {
	b := newFeedBoard(t)
	b.sql(`UPDATE workboard_cards SET stale_json = '{' WHERE title = 'B';
		UPDATE workboard_card_notifications SET message = '' WHERE id = 'y';
		UPDATE workboard_card_notifications SET kind = 'novel' WHERE id = 'z'`)
	reported := 0
	b.OnDamage = func(Damage) { reported++ }
	if got := do(b, (*Tx).Notifications, `{"limit": 1}`).messages(); got != "stale" || reported != 1 {
		t.Errorf("%q, with %d reports", got, reported)
	}
}
