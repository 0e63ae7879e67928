package board

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/policy"
)

// lockIsFree reports whether another program could begin a write at once.
func (b *testBoard) lockIsFree() bool {
	b.t.Helper()
	db, err := sql.Open("sqlite", b.path())
	if err != nil {
		b.t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec("BEGIN IMMEDIATE; ROLLBACK")
	return err == nil
}

// watchedEditor takes write access from each card that it edits.
type watchedEditor struct {
	unrestricted
	asked func()
}

func (e watchedEditor) AfterEdit(context.Context, *policy.Authority) (*policy.Authority, error) {
	e.asked()
	return &policy.Authority{Roots: []string{"/srv/editor"}}, nil
}

func TestAuthorityIsAskedOnceAndOutsideTheLock(t *testing.T) {
	b := newTestBoard(t)
	for range 5 {
		b.add("")
	}
	calls := 0
	called := func() {
		calls++
		if !b.lockIsFree() {
			t.Error("the authority was consulted under the write lock")
		}
	}
	b.Actor.Stamper = func(context.Context) (Stamper, error) {
		called()
		return watchedEditor{asked: called}, nil
	}
	editAll := func(edit func(*Card)) {
		cards, _ := b.all()
		err := b.Write(t.Context(), func(tx *Tx) error {
			if b.lockIsFree() {
				t.Error("a write holds no lock")
			}
			for _, card := range cards {
				if _, err := tx.Change(card, ChangeOptions{}, func(next *Card) error { edit(next); return nil }); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	editAll(func(card *Card) { card.Priority = "high" })
	if calls != 0 {
		t.Errorf("%d calls for a change that needs no authority", calls)
	}
	editAll(func(card *Card) { card.Title = "Rewritten" })
	if calls != 2 {
		t.Errorf("%d calls, want one to open and one for the authority that the cards share", calls)
	}
	cards, _ := b.all()
	for _, card := range cards {
		if got := fmt.Sprint(card.Metadata.Automation.WorkspaceAccess.Roots, len(card.Events)); got != "[/srv/editor] 3" {
			t.Errorf("roots and events: %s", got)
		}
	}
}

// fill adds cards that are due for a data pass and have a diagnostic.
func (b *testBoard) fill(count int) {
	b.t.Helper()
	b.add("")
	b.sql(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO workboard_cards (id, board_id, title, status, priority, position, created_at, updated_at,
			failure_count, automation_json)
		SELECT i, 'default', 'A card', 'scheduled', 'normal', i, 1, 1, 2, '{"scheduledAt":1}' FROM n`, count)
}

func TestLongOperationsWriteInBatches(t *testing.T) {
	const count = 2*batchSize + 1
	b := newTestBoard(t)
	b.fill(count)
	// Each transaction reads the clock once, and so dates its writes apart from the others'.
	b.Clock = func() time.Time { b.wait(time.Second); return b.now }
	const largest = "SELECT max(n) FROM (SELECT count(*) AS n FROM workboard_cards GROUP BY updated_at)"
	pass, err := b.DataPass(t.Context(), "")
	if err != nil || pass.Count != count || b.sql(largest) != strconv.Itoa(batchSize) {
		t.Errorf("the pass changed %d cards, %s in one transaction: %v", pass.Count, b.sql(largest), err)
	}
	if got := b.refresh().Count; got != count || b.sql(largest) != strconv.Itoa(batchSize) {
		t.Errorf("the refresh changed %d cards, %s in one transaction", got, b.sql(largest))
	}
}

func TestBatchesPassOverWhatChangedSinceTheRead(t *testing.T) {
	b := newTestBoard(t)
	b.fill(3)
	cards, _ := b.all()
	b.sql("UPDATE workboard_cards SET updated_at = 2 WHERE id = '1'; DELETE FROM workboard_cards WHERE id = '2'")
	var visited []string
	err := b.ChangeEach(t.Context(), cards[1:], func(_ *Tx, card *Card) error {
		visited = append(visited, card.ID)
		return nil
	})
	if err != nil || fmt.Sprint(visited) != "[3]" {
		t.Errorf("visited %v: %v", visited, err)
	}
}

func TestEightWritersAtOnce(t *testing.T) {
	b := newTestBoard(t)
	for _, want := range []string{"8", "16"} { // the first eight find no database
		var writers sync.WaitGroup
		for range 8 {
			writers.Go(func() {
				if _, err := try(b, (*Tx).Create, `{"title": "A"}`); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if got := b.sql("SELECT count(DISTINCT position) FROM workboard_cards"); got != want {
			t.Errorf("%s cards in places of their own, want %s", got, want)
		}
	}
}
