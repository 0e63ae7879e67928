//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func TestParityWithTheRealGateway(t *testing.T) {
	t.Parallel()
	g := livegateway.Start(t, livegateway.Options{})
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
			pair.apply("boards.list", fields{})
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
			// After losing a race the Gateway retries the first two, and answers the third with a conflict.
			method := []string{"cards.comment", "cards.workerLog", "cards.reassign"}[round%3]
			write := func(s side, text string) error {
				_, err := s(method, fields{"id": id, "body": text, "message": text, "reason": text})
				return err
			}
			theirText, ourText := fmt.Sprintf("<gateway %d>", round), fmt.Sprintf("<remit %d>", round)
			written = append(written, theirText, ourText)
			var theirErr, ourErr error
			var writers sync.WaitGroup
			writers.Go(func() { theirErr = write(theirs, theirText) })
			writers.Go(func() {
				time.Sleep(time.Duration(n) * 200 * time.Microsecond) // to land in each phase of the Gateway's write
				ourErr = write(ours, ourText)
			})
			writers.Wait()
			if answer := new(refusal); errors.As(theirErr, &answer) && answer.Code == "workboard_conflict" {
				conflicts++
				theirErr = write(theirs, theirText)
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
