package gatekeeper

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/internal/board"
)

const (
	maxShares = 4
	// foldersPerShare is how many folders repay the cost of another judge's first verdict.
	foldersPerShare = 100
)

// Cards judges many cards, and passes each one's index and result to visit, until that fails. A new folder
// costs far more than a card, so the folders are shared out among the cores, and visit must be safe for that.
func (j *Judge) Cards(ctx context.Context, cards []board.WorkOrder, visit func(int, Verdict, error) error) error {
	shares := shareByFolder(cards)
	judges := []*Judge{j}
	for range shares[1:] {
		look, done := j.Look.Fork()
		defer done()
		judges = append(judges, &Judge{Look: look, Rules: j.Rules, base: j.base, panel: j.panel})
	}
	group, ctx := errgroup.WithContext(ctx)
	for n, share := range shares {
		group.Go(func() error {
			for _, i := range share {
				verdict, err := judges[n].Card(ctx, cards[i])
				if err := visit(i, verdict, cmp.Or(err, ctx.Err())); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// shareByFolder gives the indexes of the cards in at least one share. The cards of an agent and of
// a folder follow each other, so that the policy still remembers what they have in common.
func shareByFolder(cards []board.WorkOrder) [][]int {
	byPlace := map[string][]int{}
	for i, card := range cards {
		place := card.AgentID
		if card.Workspace != nil {
			place += "\x00" + card.Workspace.Path
		}
		byPlace[place] = append(byPlace[place], i)
	}
	shares := make([][]int, min(1+len(byPlace)/foldersPerShare, runtime.GOMAXPROCS(0), maxShares))
	for n, place := range slices.Sorted(maps.Keys(byPlace)) {
		share := &shares[n*len(shares)/len(byPlace)]
		*share = append(*share, byPlace[place]...)
	}
	return shares
}
