// Package stamping asks the policy what becomes of a card's authority when the card is changed, and gives the answer
// in the form that is stored.
package stamping

import (
	"context"
	"path/filepath"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Editor is the [board.Stamper] of one caller.
type Editor struct {
	// Facts has those that do not depend on the card.
	Facts input.Edit
	// Canon gives a path as the policy sees it.
	Canon func(string) string
	// Note hears of an authority that widens.
	Note func(string)
}

// Answer is the policy's, on any of its questions about an edit.
type Answer struct {
	Refusals []policy.Reason `json:"refusals"`
	Notes    []string        `json:"notes"`
	// Replaces is false when the stored authority stays as it is.
	Replaces  bool             `json:"replaces"`
	Authority policy.Authority `json:"authority"`
	// Disjoint is true when the stored authority shares no folder with its limit.
	Disjoint bool `json:"disjoint"`
}

// Apply gives the authority that a card is to store in place of its present one.
func (a Answer) Apply(stored *policy.Authority, spell func(root string) string) *policy.Authority {
	if !a.Replaces {
		return stored
	}
	return new(a.Authority.Respell(spell))
}

// Stamp gives a card's authority once the caller has set its workspace, or refuses a path beyond that.
func (e Editor) Stamp(ctx context.Context, stored *policy.Authority, paths ...string) (*policy.Authority, error) {
	e.Facts.Folders = make([]input.EditFolder, len(paths))
	for i, path := range paths {
		e.Facts.Folders[i] = input.EditFolder{Source: path, Path: e.Canon(path)}
	}
	return e.ask(ctx, "edit.workspace_saved", stored)
}

// AfterEdit gives what a card's authority becomes when the caller changes its instructions.
func (e Editor) AfterEdit(ctx context.Context, stored *policy.Authority) (*policy.Authority, error) {
	return e.ask(ctx, "edit.instructions_changed", stored)
}

func (e Editor) ask(ctx context.Context, question string, stored *policy.Authority) (*policy.Authority, error) {
	e.Facts.Stored = input.Stored(stored, e.Canon)
	answer, err := policy.Ask[Answer](ctx, question, e.Facts)
	if err != nil {
		return nil, err
	}
	if len(answer.Refusals) > 0 {
		first := answer.Refusals[0]
		return nil, &board.Refusal{Message: first.Message, Cause: board.Cause{Code: first.Code}}
	}
	for _, note := range answer.Notes {
		e.Note(note)
	}
	return answer.Apply(stored, filepath.FromSlash), nil
}

var limited = policy.NewQuestion[input.Limit, Answer]("edit.limited")

// Limit cuts a stored authority down to another. Nil is none, which limits nothing.
func Limit(ctx context.Context, stored, limit *policy.Authority, canon func(string) string) (Answer, error) {
	return limited.Ask(ctx, input.Limit{Stored: input.Stored(stored, canon), Limit: input.Stored(limit, canon)})
}
