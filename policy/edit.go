package policy

import "context"

// Edit says what a caller may do to a card's workspace and authority, outside a dispatch.
type Edit struct {
	// Caller is the authority to stamp on a card whose workspace the caller sets.
	Caller Authority `json:"caller"`
	// Reaches is true when the card's folder lies inside that authority.
	Reaches bool `json:"reaches"`
	// Narrows is true when changing the card's instructions replaces its authority with Narrowed.
	Narrows  bool      `json:"narrows"`
	Narrowed Authority `json:"narrowed"`
}

// Edit needs only the caller and the card of the input.
func (e *Evaluator) Edit(ctx context.Context, in Input) (Edit, error) {
	queries, err := builtInGate()
	if err != nil {
		return Edit{}, err
	}
	return answer(ctx, queries.edit, in, map[string]Edit{})
}
