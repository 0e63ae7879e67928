package policy

import (
	"cmp"
	"context"
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
)

// A Batch puts many cards to the operator's rules alone. Once a rule has run for too long, it answers for the rest
// of its cards without waiting again. It is safe for concurrent use.
type Batch struct {
	own    *ownRules
	shared *ast.Term
}

// Batch begins one, or gives nil if the operator has no rules. The keys of shared take the place of the same keys in
// each card's facts, so that what grows with the installation is converted only once.
func (e *Evaluator) Batch(shared any) (*Batch, error) {
	if e.own() == nil {
		return nil, nil
	}
	input, err := toInput(shared)
	return &Batch{e.own().anew(), input}, err
}

// Denials gives what the operator's rules have against a card, or the problem that keeps them from being used.
// Derived holds the card's authority, target and confined, as the gate has worked them out.
func (b *Batch) Denials(ctx context.Context, facts, derived any) (denials []Reason, problem string, err error) {
	card, cardErr := toInput(facts)
	known, knownErr := toInput(derived)
	if err := errors.Join(cardErr, knownErr); err != nil {
		return nil, "", err
	}
	whole, isObject := card.Value.(ast.Object)
	shared, isShared := b.shared.Value.(ast.Object)
	if !isObject || !isShared {
		return nil, "", errors.New("policy input: the facts are no object")
	}
	members := make([][2]*ast.Term, 0, whole.Len())
	whole.Foreach(func(key, value *ast.Term) { members = append(members, ast.Item(key, cmp.Or(shared.Get(key), value))) })
	input := ast.ObjectTerm(
		ast.Item(ast.InternedTerm("facts"), ast.ObjectTerm(members...)), ast.Item(ast.InternedTerm("derived"), known),
	)
	denials, problem = askOwn[[]Reason](ctx, b.own, "verdict.denials_in_batch", input, ownGateTimeout)
	return denials, problem, ctx.Err()
}
