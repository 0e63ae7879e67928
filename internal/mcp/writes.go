package mcp

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

// cardOperation is one of the store's, all of which make the claim check.
type cardOperation func(*tx, workboard.Input) (*workboard.Card, error)

// operation runs a tool that is a row of the operations table, with nothing added.
func operation(name string) runner {
	return func(ctx context.Context, a *agent, in workboard.Input) (any, error) {
		return a.session.Call(ctx, "workboard."+name, in)
	}
}

// write runs a change of the named cards in one transaction, with whatever checks go with it.
func write[T any](
	ctx context.Context, a *agent, in workboard.Input, run func(*tx, workboard.Input) (T, error), cards ...string,
) (result T, err error) {
	if err := a.tie.reaches(cards...); err != nil {
		return result, err
	}
	err = a.session.Board().Write(ctx, func(tx *tx) (err error) {
		result, err = run(tx, in)
		return err
	})
	return result, err
}

func change(run cardOperation) runner {
	return func(ctx context.Context, a *agent, in workboard.Input) (any, error) {
		card, err := write(ctx, a, in, a.tie.onSameBoard(run), in.Text("id"))
		return ops.CardResult{Card: card}, err
	}
}

// claimed refuses a card that nobody has claimed.
func claimed(run cardOperation) cardOperation {
	return func(tx *tx, in workboard.Input) (*workboard.Card, error) {
		card, err := tx.Changeable(in)
		if err != nil {
			return nil, err
		}
		if card.Metadata.Claim == nil {
			return nil, fmt.Errorf("card %s is not claimed; call workboard_claim first", card.ID)
		}
		return run(tx, in)
	}
}

// asOwner names the agent as the claim's owner, which no tool's input can.
func asOwner[T any](run func(*tx, workboard.Input) (T, error)) func(*tx, workboard.Input) (T, error) {
	return func(tx *tx, in workboard.Input) (T, error) {
		in["ownerId"] = tx.Actor.Owner
		return run(tx, in)
	}
}

func claim(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	return write(ctx, a, in, asOwner((*tx).Claim), in.Text("id"))
}

func link(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	card, err := write(ctx, a, in, (*tx).LinkDependency, in.Text("parentId"), in.Text("childId"))
	return ops.CardResult{Card: card}, err
}

func create(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	card, err := write(ctx, a, in, a.tie.create)
	return ops.CardResult{Card: card}, err
}

func decompose(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	return write(ctx, a, in, func(tx *tx, in workboard.Input) (workboard.Decomposed, error) {
		result, err := tx.Decompose(in)
		if err == nil {
			err = a.tie.adopt(tx, result.Children...)
		}
		return result, err
	}, in.Text("id"))
}

func dataPass(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	return write(ctx, a, in, (*tx).DataPass)
}

func prove(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	card, err := write(ctx, a, in, (*tx).AddProofWithArtifact, in.Text("id"))
	if err != nil {
		return nil, err
	}
	proof := card.Metadata.Proof
	return struct {
		Card    *workboard.Card `json:"card"`
		ProofID string          `json:"proofId"`
	}{card, proof[len(proof)-1].ID}, nil
}
