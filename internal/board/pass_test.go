package board

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/param"
)

// passes runs a data pass, and expects the changes, each as "list id status".
func (b *testBoard) passes(board string, want ...string) Pass {
	b.t.Helper()
	pass, err := b.DataPass(b.t.Context(), board)
	if err != nil {
		b.t.Fatal(err)
	}
	var got []string
	for i, cards := range [][]*Card{pass.Promoted, pass.Reclaimed, pass.Blocked, pass.Orchestrated} {
		for _, card := range cards {
			got = append(got, []string{"promoted", "reclaimed", "blocked", "orchestrated"}[i]+" "+card.ID+" "+card.Status)
		}
	}
	if !slices.Equal(got, want) || pass.Count != len(want) {
		b.t.Errorf("the pass made %d changes: %q, want %q", pass.Count, got, want)
	}
	return pass
}

func TestPassSettlesSchedulesAndDependencies(t *testing.T) {
	b := newTestBoard(t)
	parent := b.add("")
	child, timed := b.add(`"parents": ["%s"]`, parent), b.add(`"scheduledAt": 1800000060000, "boardId": "ops"`)
	b.add(`"status": "scheduled"`)
	do(b, (*Tx).Archive, `{"id": "%s"}`, b.add(`"parents": ["%s"]`, parent))
	do(b, (*Tx).Promote, `{"id": "%s", "force": true}`, child)
	b.passes("", "promoted "+child+" todo")
	do(b, (*Tx).Complete, `{"id": "%s"}`, parent)
	b.wait(time.Minute - time.Millisecond)
	b.passes("ops")
	b.wait(time.Millisecond)
	b.passes("ops", "promoted "+timed+" ready")
	b.passes("", "promoted "+child+" ready")
	b.shows(b.passes(""), `{"promoted":[],"reclaimed":[],"blocked":[],"orchestrated":[],"count":0}`)
}

func TestPassAgreesWithSettlingEveryCard(t *testing.T) {
	t.Parallel()
	b := newTestBoard(t)
	done, open := b.add(`"status": "done"`), b.add("")
	var ids []string
	for _, status := range Statuses {
		for _, at := range []float64{0, 1, 1_800_000_000_000, 1_800_000_000_001} {
			for _, parents := range [][]string{nil, {done}, {done, open}, {"gone"}} {
				ids = append(ids, do(b, func(tx *Tx, _ struct{}) (*Card, error) {
					card, _ := tx.Create(param.Decode[CreateParams](param.Object{"title": "A card", "scheduledAt": float64(at)}))
					return tx.Change(card, ChangeOptions{}, func(next *Card) error {
						next.Status = status
						for _, parent := range parents {
							next.Metadata.Links = append(next.Metadata.Links, Link{
								ID: newID(), Type: "parent", CreatedAt: 1, TargetCardID: parent,
							})
						}
						return nil
					})
				}, `{}`).ID)
			}
		}
	}
	var due []*Card
	_ = b.Read(t.Context(), func(tx *Tx) (err error) {
		due, err = tx.dueCards("")
		return err
	})
	if pass, err := b.DataPass(t.Context(), ""); err != nil || pass.Count == 0 || pass.Count != len(due) {
		t.Errorf("loaded %d cards to change %d: %v", len(due), pass.Count, err)
	}
	err := b.Read(t.Context(), func(tx *Tx) error {
		for _, id := range ids {
			card, _ := tx.Card(id)
			if status, _ := tx.SettledStatus(card); status != card.Status {
				t.Errorf("not settled to %s: %s", status, jsonOf(t, card))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPassTakesLapsedClaimsAway(t *testing.T) {
	b := newTestBoard(t)
	running, review := b.add(`"sessionKey": "s"`), b.add(`"status": "review"`)
	for _, id := range []string{running, review} {
		do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "%s", "ttlSeconds": 60}`, id, id)
	}
	b.wait(6 * time.Minute)
	b.passes("")
	b.wait(time.Millisecond)
	pass := b.passes("", "reclaimed "+review+" review", "blocked "+running+" blocked")
	b.shows(pass.Reclaimed, `!"claim"`, "!failureCount")
	b.shows(pass.Blocked, `"failureCount":1`, `claim ran out."}]`, `!"claim"`, "!comments")
}

func TestRuntimeCountsFromTheAttemptElseTheClaimElseTheStart(t *testing.T) {
	const claim = `, "metadata": {"claim": {"ownerId": "a", "token": "t", "claimedAt": 1800000010000}}`
	for fields, limit := range map[string]time.Duration{
		"":    60 * time.Second,
		claim: 70 * time.Second,
		claim + `, "execution": {"runId": "r", "status": "running", "startedAt": 1800000020000}`: 80 * time.Second,
	} {
		b := newTestBoard(t)
		id := b.add(`"status": "running", "maxRuntimeSeconds": 60` + fields)
		b.wait(limit)
		b.passes("")
		b.wait(time.Millisecond)
		b.shows(b.passes("", "blocked "+id+" blocked"), "longer than", `"failureCount":1`, `!"status":"running"`)
	}
}

func TestPassBlocksACardOverItsRetryBudgetOnceItIsUnclaimed(t *testing.T) {
	b := newTestBoard(t)
	id := b.add(`"maxRetries": 1`)
	for range 2 {
		b.passes("")
		do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, id)
		do(b, (*Tx).Block, `{"id": "%s"}`, id)
		do(b, (*Tx).Unblock, `{"id": "%s"}`, id)
	}
	do(b, (*Tx).Update, `{"id": "%s", "scheduledAt": 1900000000000, "status": "scheduled",
		"metadata": {"claim": {"ownerId": "a", "token": "t", "expiresAt": 1800000000000}}}`, id)
	b.passes("")
	b.wait(time.Hour)
	b.shows(
		b.passes("", "reclaimed "+id+" scheduled", "blocked "+id+" blocked").Blocked, "no retry left", `"failureCount":2`,
	)
}

func TestPassMarksAFewTriageCardsPerBoard(t *testing.T) {
	b := newTestBoard(t)
	var marked []string
	for i, board := range strings.Fields("one one three three three three off broken") {
		marked = append(
			marked, "orchestrated "+b.add(`"status": "triage", "boardId": "%s", "position": %s`, board, fmt.Sprint(i))+" triage",
		)
	}
	b.sql(`INSERT INTO workboard_boards (id, orchestration_json, created_at, updated_at) VALUES
		('one', '{"autoDecompose":true,"autoDecomposePerDispatch":1}', 1, 1), ('three', '{"autoDecompose":true}', 1, 1),
		('off', '{"autoDecompose":false}', 1, 1), ('broken', '{', 1, 1)`)
	b.shows(
		b.passes("", marked[0], marked[2], marked[3], marked[4]), `"state":"idle"`, `"kind":"orchestration"`, "workerLogs",
	)
	b.passes("three", marked[5])
	b.passes("", marked[1])
	b.passes("")
}

func TestDamageStopsNeitherPassNorClaim(t *testing.T) {
	b := newTestBoard(t)
	const timed = `"scheduledAt": 1800000000001`
	sound, badJSON, badEvent, clash := b.add(timed), b.add(`"status": "running"`), b.add(timed), b.add(timed)
	b.add(`"execution": {"runId": "taken"}`)
	b.sql(`UPDATE workboard_cards SET claim_json = '{', automation_json = '{' WHERE id = ?`, badJSON)
	b.sql(`UPDATE workboard_card_events SET kind = '' WHERE card_id = ?`, badEvent)
	b.sql(`UPDATE workboard_cards SET execution_id = 'taken', execution_mode = 'manual', execution_status = 'idle',
		execution_started_at = 1, execution_updated_at = 1 WHERE id = ?`, clash)
	var reported []string
	b.OnDamage = func(damage Damage) { reported = append(reported, damage.CardID) }
	b.wait(time.Second)
	b.passes("", "promoted "+sound+" ready")
	do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, sound)
	if !slices.Equal(reported, []string{badEvent, clash, badJSON}) ||
		b.sql("SELECT status FROM workboard_cards WHERE id = ?", clash) != "scheduled" {
		t.Errorf("reported: %v", reported)
	}
}

// BenchmarkIdlePass sets a pass that changes nothing beside the loading of the same 20,000 cards.
func BenchmarkIdlePass(b *testing.B) {
	store := Store{}
	store.State.Dir = b.TempDir()
	write := func(b *testing.B, run func(*Tx) error) {
		if err := store.Write(b.Context(), run); err != nil {
			b.Fatal(err)
		}
	}
	write(b, func(tx *Tx) error {
		_, err := tx.exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
			INSERT INTO workboard_cards (id, board_id, title, status, priority, position, created_at, updated_at,
				automation_json)
			SELECT i, 'default', 'A card', 'todo', 'normal', i, 1, 1,
				'{"maxRetries":2,"workspaceAccess":{"unrestricted":true}}' FROM n;
			INSERT INTO workboard_card_links (id, card_id, ordinal, type, target_card_id, created_at)
			SELECT id, id, 0, 'parent', '1', 1 FROM workboard_cards WHERE id != '1'`)
		return err
	})
	b.Run("pass", func(b *testing.B) {
		for b.Loop() {
			if _, err := store.DataPass(b.Context(), ""); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			write(b, func(tx *Tx) error { _, err := tx.Cards(Filter{}); return err })
		}
	})
}
