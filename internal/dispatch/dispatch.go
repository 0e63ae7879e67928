// Package dispatch starts workers on the Gateway for the cards that the gate allows, and follows
// their sessions. Start with [Dispatcher.Pass].
package dispatch

import (
	"context"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Dispatcher is one caller on one installation.
type Dispatcher struct {
	Location statedir.Location
	Board    board.Store
	Caller   facts.Caller
	PathMap  []string
	Gateway  gateway.Named
	// Timeout bounds each request to the Gateway. Zero is 30 seconds.
	Timeout time.Duration
	// Offline dials nothing, as if no Gateway were running.
	Offline bool
	// DryRun has Pass, Start, TakeBack and Sync give their result and write nothing.
	DryRun bool
	// Note hears of what has no bearing on a result.
	Note func(string)
}

// change hands a function the board, or in a dry run a copy of it.
func (d Dispatcher) change(ctx context.Context, run func(board.Store) error) error {
	if d.DryRun {
		return d.Board.OnCopy(ctx, run)
	}
	return run(d.Board)
}

// Card reads a card as it is now.
func (d Dispatcher) Card(ctx context.Context, id string) (card *board.Card, err error) {
	err = d.Board.Read(ctx, func(tx *board.Tx) (err error) {
		card, err = tx.Card(id)
		return err
	})
	return card, err
}
