// Package dispatch starts workers on the Gateway for the cards that the gate allows, and follows
// their sessions. Start with [Dispatcher.Pass].
package dispatch

import (
	"context"
	"time"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
)

// Dispatcher is one caller on one installation.
type Dispatcher struct {
	Location openclaw.Location
	Board    workboard.Store
	Caller   judge.Caller
	PathMap  []string
	Gateway  gateway.Named
	// Timeout bounds each request to the Gateway. Zero is 30 seconds.
	Timeout time.Duration
	// Offline dials nothing, as if no Gateway were running.
	Offline bool
	// DryRun has Pass, Start and Sync give their result and write nothing.
	DryRun bool
	// Note hears of what has no bearing on a result.
	Note func(string)
}

// change writes, unless this is a dry run.
func (d Dispatcher) change(ctx context.Context, run func(*workboard.Tx) error) error {
	if d.DryRun {
		return d.Board.Rehearse(ctx, run)
	}
	return d.Board.Write(ctx, run)
}

// Card reads a card as it is now.
func (d Dispatcher) Card(ctx context.Context, id string) (card *workboard.Card, err error) {
	err = d.Board.Read(ctx, func(tx *workboard.Tx) (err error) {
		card, err = tx.Card(id)
		return err
	})
	return card, err
}
