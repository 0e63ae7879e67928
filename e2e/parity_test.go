//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func testParity(t *testing.T, g *livegateway.Gateway) {
	theirs := gatewaySide(t, g.Dial(t, gateway.Admin))
	t.Run("interleaved writes lose none", func(t *testing.T) { interleave(t, theirs, remitSide(t, g.Environ(t))) })
	t.Run("random sequences give the same results", func(t *testing.T) { compareSequences(t, theirs, 1, 8) })
}

// compareSequences runs these seeds, and wants every method to have been accepted at least once.
func compareSequences(t *testing.T, theirs side, first, last uint64) {
	accepted, refused := map[string]int{}, 0
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			pair, dice := newBoardPair(t, theirs), newDice(seed)
			for range 150 {
				method, params := dice.next(pair.cards)
				result, ok := pair.apply(method, params)
				if !ok {
					refused++
					continue
				}
				accepted[method]++
				dice.learn(result)
			}
			// The dice's boards nearly always have cards, so a spare one is deleted.
			for _, method := range []string{"boards.upsert", "notifications.subscribe", "boards.delete", "boards.list"} {
				if _, ok := pair.apply(method, fields{"id": "spare", "boardId": "spare", "target": "ops"}); ok {
					accepted[method]++
				}
			}
			pair.apply("notifications.list", fields{})
		})
	}
	for _, recipe := range recipes {
		if accepted[recipe.method] == 0 {
			t.Errorf("no sequence had an accepted call of %s", recipe.method)
		}
	}
	t.Logf("%d calls were refused by both; accepted: %v", refused, accepted)
}

// interleave has both sides write to the same card at the same moment, 250 times.
func interleave(t *testing.T, theirs, ours side) {
	const cards, rounds = 25, 10 // few enough writes that a card's limits drop nothing
	conflicts := 0
	for n := range cards {
		created := []side{theirs, ours}[n%2].must(t, "cards.create", fields{"title": "Shared"})
		id := dig(created, "card", "id")
		var written []string
		for round := range rounds {
			write := func(s side, text string, writer int) error {
				_, err := s(racingWrite(id, round, writer, text))
				return err
			}
			theirText, ourText := fmt.Sprintf("<gateway %d>", round), fmt.Sprintf("<remit %d>", round)
			written = append(written, theirText, ourText)
			var theirErr, ourErr error
			var writers sync.WaitGroup
			writers.Go(func() { theirErr = write(theirs, theirText, 0) })
			writers.Go(func() {
				time.Sleep(time.Duration(n) * 200 * time.Microsecond) // to land in each phase of the Gateway's write
				ourErr = write(ours, ourText, 1)
			})
			writers.Wait()
			if answer := new(refusal); errors.As(theirErr, &answer) && answer.Code == "workboard_conflict" {
				conflicts++
				theirErr = write(theirs, theirText, 0)
			}
			check(t, errors.Join(theirErr, ourErr))
		}
		for _, reader := range []side{theirs, ours} {
			card := dig(reader.must(t, "cards.runs", fields{"id": id}), "card")
			stored := fmt.Sprint(card)
			for _, text := range written {
				if times := strings.Count(stored, text); times != 1 {
					t.Fatalf("%s is on the card %d times: %s", text, times, stored)
				}
			}
			if events := len(items(card, "events")); events != 1+len(written) {
				t.Fatalf("%d events after the creation and %d writes: %s", events, len(written), stored)
			}
		}
	}
	t.Logf("%d writes, of which the Gateway answered %d with a conflict at first", 2*cards*rounds, conflicts)
}

// racingWrite leaves a text on a card where no other write replaces it. When the Gateway loses a race, it
// retries a comment or a log and answers an update with a conflict. Its workflow operations are not
// among these: they compare against a second read, and so can overwrite any other process (docs/compatibility.md).
func racingWrite(id any, round, writer int, text string) (method string, params fields) {
	switch round % 3 {
	case 0:
		return "cards.comment", fields{"id": id, "body": text}
	case 1:
		return "cards.workerLog", fields{"id": id, "message": text}
	}
	field := [][2]string{{"title", "notes"}, {"taskId", "sourceUrl"}, {"tenant", "agentId"}}[round/3][writer]
	return "cards.update", fields{"id": id, field: text}
}
