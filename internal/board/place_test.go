package board

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPlacedCardsKeepTheOrderThatWasAskedFor(t *testing.T) {
	t.Parallel()
	b, dice := newTestBoard(t), rand.New(rand.NewPCG(1, 2))
	statuses, want := []string{"todo", "ready"}, map[string][]string{}
	var ids []string
	for _, position := range []string{"0", "1", "2", "3", "1000", "1001"} { // most have no room between them
		ids = append(ids, b.add(`"status": "todo", "position": `+position))
	}
	want["todo"] = slices.Clone(ids)
	for range 60 {
		id, status, before := ids[dice.IntN(len(ids))], statuses[dice.IntN(2)], ids[dice.IntN(len(ids))]
		do(b, (*Tx).Place, `{"id": "%s", "status": "%s", "beforeId": "%s"}`, id, status, before)
		for _, each := range statuses {
			want[each] = slices.DeleteFunc(want[each], func(other string) bool { return other == id })
		}
		at := slices.Index(want[status], before)
		if at < 0 {
			at = len(want[status])
		}
		want[status] = slices.Insert(want[status], at, id)

		cards, _ := b.all()
		got := map[string][]string{"todo": nil, "ready": nil}
		for _, card := range cards {
			got[card.Status] = append(got[card.Status], card.ID)
		}
		if !slices.Equal(got["todo"], want["todo"]) || !slices.Equal(got["ready"], want["ready"]) {
			t.Fatalf("after placing %s in %s before %s:\n got %v\nwant %v", id, status, before, got, want)
		}
	}
}

func TestHoldsNameExactlyTheRefusedPlaces(t *testing.T) {
	t.Parallel()
	for _, fields := range []string{`"parents": ["%s"]`, `"status": "scheduled"`, `"scheduledAt": 1900000000000`, ""} {
		for _, status := range Statuses {
			b := newTestBoard(t)
			id := b.add(fields, b.add(""))
			holds := do(b, func(tx *Tx, _ struct{}) (map[string]string, error) {
				card, err := tx.Card(id)
				if err != nil {
					return nil, err
				}
				return tx.ForbiddenMoves(card)
			}, "{}")
			if _, err := try(b, (*Tx).Place, `{"id": "%s", "status": "%s"}`, id, status); (err != nil) != (holds[status] != "") {
				t.Errorf("a card with %s is held from %v, and a move to %s gives %v",
					fields, slices.Sorted(maps.Keys(holds)), status, err)
			}
			if (len(holds) == 0) != (fields == "") {
				t.Errorf("a card with %s has the holds %v", fields, holds)
			}
		}
	}
}
