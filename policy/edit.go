package policy

import (
	"context"

	"github.com/open-policy-agent/opa/v1/ast"
)

var editRule = ast.MustParseRef("data.remit.gate.edit")

// Edit says what a caller may do to a card's workspace and authority, outside a dispatch.
type Edit struct {
	// Caller is the caller's own authority, which a new card gets.
	Caller Authority `json:"caller"`
	// Reaches is true when the card's folder lies inside that authority.
	Reaches bool `json:"reaches"`
	// Narrows is true when changing the card's instructions replaces its authority with Narrowed.
	Narrows  bool      `json:"narrows"`
	Narrowed Authority `json:"narrowed"`
	// Saved is the card's authority once the caller has set its workspace. Only an admin widens it.
	Saved Authority `json:"saved"`
	// SavedReaches is true when the card's folder lies inside Saved.
	SavedReaches bool `json:"savedReaches"`
	// Exceeds is true when the caller's authority allows something that the card's stored one does not.
	Exceeds bool `json:"exceeds"`
	// Widens is true when Saved does.
	Widens bool `json:"widens"`
}

// Edit needs only the caller and the card of the input.
func (e *Evaluator) Edit(ctx context.Context, in Input) (Edit, error) {
	return ask[Edit](ctx, e, editRule, in)
}
