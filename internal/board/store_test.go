package board

import (
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/policy"
)

type unrestricted struct{}

func (unrestricted) Stamp(context.Context, *policy.Authority, ...string) (*policy.Authority, error) {
	return &policy.Authority{Unrestricted: true}, nil
}

func (unrestricted) AfterEdit(_ context.Context, stored *policy.Authority) (*policy.Authority, error) {
	return stored, nil
}

func opens(authority Stamper) func(context.Context) (Stamper, error) {
	return func(context.Context) (Stamper, error) { return authority, nil }
}

// testBoard is a store on a real file, with a clock that moves only when it is told to.
type testBoard struct {
	Store
	t   *testing.T
	now time.Time
}

func newTestBoard(t *testing.T) *testBoard {
	b := &testBoard{t: t, now: time.UnixMilli(1_800_000_000_000)}
	b.Store = Store{
		State: statedir.State{Dir: t.TempDir()},
		Actor: Actor{Stamper: opens(unrestricted{})},
		Clock: func() time.Time { return b.now },
	}
	return b
}

// anyStep lets operations with different parameters stand in one list.
type anyStep = func(*Tx, param.Object) (*Card, error)

func loosely[P any](step func(*Tx, P) (*Card, error)) anyStep {
	return func(tx *Tx, in param.Object) (*Card, error) { return step(tx, param.Decode[P](in)) }
}

// try runs one operation, such as (*Tx).Create, on JSON in which each %s is the next of ids.
func try[P, T any](
	b *testBoard, operation func(*Tx, P) (T, error), params string, ids ...string,
) (result T, err error) {
	b.t.Helper()
	for _, id := range ids {
		params = strings.Replace(params, "%s", id, 1)
	}
	var in param.Object
	if err := json.Unmarshal([]byte(params), &in); err != nil {
		b.t.Fatal(err)
	}
	typed, isObject := any(in).(P)
	if !isObject {
		typed = param.Decode[P](in)
	}
	err = b.Write(b.t.Context(), func(tx *Tx) (err error) {
		result, err = operation(tx, typed)
		return err
	})
	return result, err
}

func do[P, T any](b *testBoard, operation func(*Tx, P) (T, error), params string, ids ...string) T {
	b.t.Helper()
	result, err := try(b, operation, params, ids...)
	if err != nil {
		b.t.Fatalf("%s: %v", params, err)
	}
	return result
}

func (b *testBoard) all() (cards []*Card, damaged []Damage) {
	b.t.Helper()
	err := b.Read(b.t.Context(), func(tx *Tx) (err error) {
		cards, err = tx.Cards(Filter{})
		damaged = tx.Damaged
		return err
	})
	if err != nil {
		b.t.Fatal(err)
	}
	return cards, damaged
}

// sql runs statements as another program would, and gives the first value of the last one.
func (b *testBoard) sql(query string, args ...any) (value string) {
	b.t.Helper()
	db, err := sqlite.Open(b.t.Context(), b.path(), url.Values{})
	if err != nil {
		b.t.Fatal(err)
	}
	defer db.Close()
	if strings.HasPrefix(query, "SELECT") {
		err = db.QueryRow(query, args...).Scan(&value)
	} else {
		_, err = db.Exec(query, args...)
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func jsonOf(t *testing.T, value any) string {
	text, err := Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCardReadsBackAsWritten(t *testing.T) {
	b := newTestBoard(t)
	card := do(b, (*Tx).Create, `{"title": " A ", "labels": "x, y,x", "status": "running", "boardId": "Ops",
		"workspaceAccess": {"unrestricted": false}, "execution": {"runId": "r", "status": "running"},
		"metadata": {"claim": {"ownerId": "a", "token": "hush"}, "workerProtocol": {"state": "idle"},
			"diagnostics": [{"kind": "missing_proof", "title": "t", "detail": "d"},
				{"kind": "novel", "title": "t", "detail": "d"}]}}`)
	cards, _ := b.all()
	got := jsonOf(t, cards[0])
	if got != jsonOf(t, card) || strings.Contains(got, "hush") || cards[0].Metadata.Claim.Token != "hush" {
		t.Errorf("wrote %s\nread  %s", jsonOf(t, card), got)
	}
	for _, want := range []string{
		`"labels":["x","y"]`, `"boardId":"ops","workspaceAccess":{"unrestricted":true}}`,
		`"attempts":[{"id":"r","status":"running"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
	if len(card.Metadata.Diagnostics) != 1 {
		t.Errorf("diagnostics: %+v", card.Metadata.Diagnostics)
	}
}

func TestFailedOperationWritesNothing(t *testing.T) {
	b := newTestBoard(t)
	if _, err := try(b, (*Tx).Create, `{"title": "A", "parents": ["gone"]}`); !errors.Is(err, ErrNoCard) {
		t.Errorf("error: %v", err)
	}
	if entries, _ := os.ReadDir(b.State.Dir); len(entries) > 0 {
		t.Errorf("a refusal created %v", entries)
	}
	parent := do(b, (*Tx).Create, `{"title": "Parent"}`)
	if _, err := try(b, (*Tx).Create, `{"title": "A", "parents": ["%s", "gone"]}`, parent.ID); err == nil {
		t.Error("a missing parent is accepted")
	}
	if cards, _ := b.all(); len(cards) != 1 || jsonOf(t, cards[0]) != jsonOf(t, parent) {
		t.Errorf("left: %s", jsonOf(t, cards))
	}
}

func TestUnknownFieldsSurviveAWrite(t *testing.T) {
	b := newTestBoard(t)
	id := do(b, (*Tx).Create, `{"title": "A"}`).ID
	b.sql(`ALTER TABLE workboard_cards ADD COLUMN mood TEXT; ALTER TABLE workboard_card_events ADD COLUMN mood TEXT;
		UPDATE workboard_card_events SET mood = 'kept';
		UPDATE workboard_cards SET mood = 'kept', claim_json = '{"ownerId":"a","token":"t","claimedAt":1.5,"novel":1}',
			automation_json = '{"novel":[1],"workspace":{"kind":"scratch","novel":2},` +
		`"workspaceAccess":{"unrestricted":true,"novel":3}}'`)
	do(b, (*Tx).Update, `{"id": "%s", "tenant": "t", "metadata": {"claim": {"token": "[redacted]"}}}`, id)
	got := b.sql(
		"SELECT mood || (SELECT mood FROM workboard_card_events WHERE ordinal = 0) || automation_json || claim_json " +
			"FROM workboard_cards",
	)
	if !strings.HasPrefix(got, "keptkept") || strings.Count(got, "novel") != 4 || !strings.Contains(got, `"token":"t"`) {
		t.Errorf("stored: %s", got)
	}
}

func TestDamagedCardDoesNotHideTheRest(t *testing.T) {
	b := newTestBoard(t)
	for _, title := range []string{"sound", "json", "event", "execution"} {
		do(b, (*Tx).Create, `{"title": "%s"}`, title)
	}
	b.sql(`UPDATE workboard_cards SET claim_json = '{"token":"hush' WHERE title = 'json';
		UPDATE workboard_cards SET execution_id = 'e' WHERE title = 'execution';
		UPDATE workboard_card_events SET kind = '' WHERE card_id = (SELECT id FROM workboard_cards WHERE title = 'event')`)
	cards, damaged := b.all()
	if len(cards) != 1 || len(damaged) != 3 || strings.Contains(jsonOf(t, damaged), "hush") {
		t.Fatalf("%d cards, damaged: %+v", len(cards), damaged)
	}
	if !do(b, (*Tx).Delete, `{"id": "%s"}`, damaged[0].CardID).Deleted {
		t.Error("a damaged card cannot be deleted")
	}
}

func TestStaleWriteIsAConflictAndTimeOnlyRises(t *testing.T) {
	b := newTestBoard(t)
	card := do(b, (*Tx).Create, `{"title": "A"}`)
	moved := do(b, (*Tx).Move, `{"id": "%s", "status": "done", "expectedUpdatedAt": 1800000000000}`, card.ID)
	_, err := try(b, (*Tx).Move, `{"id": "%s", "status": "todo", "expectedUpdatedAt": 1800000000000}`, card.ID)
	conflict := new(*Conflict)
	if moved.UpdatedAt != card.UpdatedAt+1 || !errors.As(err, conflict) || (*conflict).Current.Status != "done" {
		t.Errorf("updated at %d, then %v", moved.UpdatedAt, err)
	}
}

func TestLimitsCountUTF16AndKeepTheNewest(t *testing.T) {
	t.Parallel()
	b := newTestBoard(t)
	if _, err := try(b, (*Tx).Create, `{"title": "%s"}`, strings.Repeat("🚀", 91)); err == nil {
		t.Error("a title of 182 units is accepted")
	}
	card := do(b, (*Tx).Create, `{"title": "%s"}`, strings.Repeat("🚀", 90))
	var comments []string
	for _, id := range strings.Split("abcdefghijklmnopqrst", "") {
		comments = append(comments, `{"id": "`+id+`", "createdAt": 1, "body": "`+strings.Repeat("x", 2000)+`"}`)
	}
	card = do(b, (*Tx).Update, `{"id": "%s", "metadata": {"comments": [%s]}}`, card.ID, strings.Join(comments, ","))
	if kept := card.Metadata.Comments; len(kept) != 12 || kept[11].ID != "t" {
		t.Errorf("%d comments are kept", len(kept))
	}
	for range 55 {
		card = do(b, (*Tx).Update, `{"id": "%s"}`, card.ID)
	}
	if cards, _ := b.all(); len(card.Events) != 50 || jsonOf(t, cards[0]) != jsonOf(t, card) {
		t.Errorf("%d events", len(card.Events))
	}
}

func TestTablesListTheColumnsOfOpenClawsSchema(t *testing.T) {
	b := newTestBoard(t)
	b.add(`"status": "todo"`)
	for _, table := range DataTables() {
		var listed []string
		for _, column := range table.Columns {
			listed = append(listed, column.Name)
		}
		slices.Sort(listed)
		created := b.sql("SELECT group_concat(name, ' ' ORDER BY name) FROM pragma_table_info(?)", table.Name)
		if created != strings.Join(listed, " ") {
			t.Errorf("%s has %s, and lists %s", table.Name, created, listed)
		}
	}
}
