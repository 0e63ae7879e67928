package undo

import (
	"context"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/changes"
)

// Summary is a record in a list.
type Summary struct {
	ID      string    `json:"id"`
	At      time.Time `json:"at,omitzero"`
	Command string    `json:"command"`
	Keys    int       `json:"keys"`
	Cards   int       `json:"cards"`
	// Undone counts the keys and cards that have been taken back.
	Undone int `json:"undone"`
	// Unfinished is true if the command did not get to its end. Keys and Cards then count only those in effect.
	Unfinished bool `json:"unfinished,omitzero"`
	// Problem says why the record cannot be read.
	Problem string `json:"problem,omitempty"`
}

// List gives the recorded changes, newest first.
func List(ctx context.Context, where statedir.Location) ([]Summary, error) {
	state, err := statedir.Locate(where)
	if err != nil {
		return nil, err
	}
	known, err := changes.IDs(state)
	all := []Summary{}
	for _, id := range known {
		r, unreadable := changes.Read(state, id)
		if unreadable != nil {
			all = append(all, Summary{ID: id, Problem: unreadable.Error()})
			continue
		}
		if r.Unfinished {
			all = append(all, inEffect(ctx, where, r))
			continue
		}
		s := Summary{ID: id, At: r.At, Command: r.Command, Keys: len(r.Keys), Cards: len(r.Cards)}
		s.Undone = len(slices.DeleteFunc(r.Keys, func(k changes.Key) bool { return !k.Undone })) +
			len(slices.DeleteFunc(r.Cards, func(c changes.Card) bool { return !c.Undone }))
		all = append(all, s)
	}
	return all, err
}

// inEffect sums up an unfinished change by what there is to take back.
func inEffect(ctx context.Context, where statedir.Location, r *changes.Record) Summary {
	s := Summary{ID: r.ID, At: r.At, Command: r.Command, Unfinished: true}
	plan, err := compare(ctx, where, r.ID)
	switch {
	case err != nil:
		s.Problem = "it was not finished, and may not have been made: " + err.Error()
	case len(r.Keys) > 0:
		s.Keys = len(plan.Reverted)
	default:
		s.Cards = len(plan.Reverted)
	}
	return s
}
