package board

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func (b *testBoard) boardIDs() string {
	var ids []string
	for _, board := range do(b, func(tx *Tx, _ struct{}) ([]BoardSummary, error) { return tx.Boards() }, `{}`) {
		ids = append(ids, board.ID)
	}
	return strings.Join(ids, " ")
}

func TestBoardsAreInOpenClawsOrder(t *testing.T) {
	b := newTestBoard(t)
	for _, id := range []string{"ab", "a1", "a.b", "a-b", "a_b", "a"} {
		do(b, (*Tx).UpsertBoard, `{"id": "%s"}`, id)
	}
	if got := b.boardIDs(); got != "default a a_b a-b a.b a1 ab" {
		t.Error(got)
	}
}

func TestDamagedBoardOrSubscriptionDoesNotHideTheRest(t *testing.T) {
	b := newTestBoard(t)
	for _, name := range []string{"bad", "good"} {
		do(b, (*Tx).UpsertBoard, `{"id": "%s", "name": "Kept"}`, name)
		do(b, (*Tx).Subscribe, `{"target": "%s"}`, name)
	}
	b.sql(`UPDATE workboard_boards SET orchestration_json = '{' WHERE id = 'bad';
		UPDATE workboard_notification_subscriptions SET id = 'bad', event_kinds_json = '7' WHERE target = 'bad'`)
	var notes []string
	b.OnDamage = func(damage Damage) { notes = append(notes, damage.Error()) }
	boards, subscriptions := b.boardIDs(), do(b, (*Tx).Subscriptions, `{}`)
	if boards != "default good" || len(subscriptions) != 1 || len(notes) != 2 ||
		!strings.Contains(notes[0], "board bad, orchestration_json") || !strings.Contains(notes[1], "subscription bad") {
		t.Errorf("boards %s, subscriptions %+v, notes %q", boards, subscriptions, notes)
	}
	if _, err := try(b, (*Tx).UpsertBoard, `{"id": "bad", "icon": "x"}`); !errors.As(err, new(Damage)) {
		t.Errorf("a write over the damage: %v", err)
	}
	mended := do(b, (*Tx).UpsertBoard, `{"id": "bad", "orchestration": {}}`)
	if mended.Name != "Kept" || b.boardIDs() != "default bad good" {
		t.Errorf("mended: %+v", mended)
	}
	if !do(b, (*Tx).Unsubscribe, `{"id": "bad"}`).Deleted {
		t.Error("a damaged subscription cannot be deleted")
	}
}

func TestBoardAndSubscriptionKeepWhatIsUnknown(t *testing.T) {
	b := newTestBoard(t)
	do(b, (*Tx).UpsertBoard, `{"id": "ops"}`)
	do(b, (*Tx).Create, `{"title": "A", "metadata": {"stale": {}}}`)
	subscription := do(b, (*Tx).Subscribe, `{"target": "t"}`)
	b.sql(`ALTER TABLE workboard_boards ADD COLUMN mood TEXT;
		ALTER TABLE workboard_notification_subscriptions ADD COLUMN mood TEXT;
		UPDATE workboard_boards SET mood = 'kept', orchestration_json = '{"novel":1}';
		UPDATE workboard_notification_subscriptions SET mood = 'kept'`)
	do(b, (*Tx).UpsertBoard, `{"id": "ops", "orchestration": {"autoDecompose": false, "autoDecomposePerDispatch": 99}}`)
	do(b, (*Tx).Advance, `{"subscriptionId": "%s"}`, subscription.ID)
	got := b.sql(
		"SELECT b.mood || s.mood || orchestration_json || last_event_at FROM workboard_boards b, " +
			"workboard_notification_subscriptions s",
	)
	if got != `keptkept{"autoDecompose":false,"autoDecomposePerDispatch":20,"novel":1}1800000000000` {
		t.Error(got)
	}
}

func TestBoardOfAnOlderReleaseIsRead(t *testing.T) {
	b := newTestBoard(t)
	do(b, (*Tx).UpsertBoard, `{"id": "ops", "name": "Ops"}`)
	b.sql("ALTER TABLE workboard_boards DROP COLUMN automation_job_id")
	err := b.Read(t.Context(), func(tx *Tx) error {
		board, err := tx.boardSettings("ops")
		if board.Name != "Ops" {
			t.Errorf("%+v", board)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestStatsAgeTheOldestUnarchivedReadyCard(t *testing.T) {
	b := newTestBoard(t)
	do(b, (*Tx).Archive, `{"id": "%s"}`, do(b, (*Tx).Create, `{"title": "A", "status": "ready"}`).ID)
	for _, agent := range []string{"b", "a"} {
		b.now = b.now.Add(time.Second)
		do(b, (*Tx).Create, `{"title": "A", "status": "ready", "agentId": "%s"}`, agent)
	}
	do(b, (*Tx).Create, `{"title": "A", "boardId": "other"}`)
	const want = `{"id":"default","total":3,"active":2,"archived":1,"byStatus":{"ready":3},` +
		`"byAgent":{"(default)":1,"a":1,"b":1},"oldestReadyAgeMs":1000,"updatedAt":1800000002000}`
	if got := jsonOf(t, do(b, (*Tx).Stats, `{"boardId": "Default"}`)); got != want {
		t.Error(got)
	}
}
