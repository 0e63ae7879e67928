package board

import (
	"context"
	"crypto/subtle"

	"github.com/remit/remit/policy"
)

// Actor is who operates the board. Its zero value can set no workspace and create no card.
type Actor struct {
	// Owner is set for an agent's tools. They may change a claimed card only as its owner or with its token.
	Owner string
	// Stamper is opened at most once for a write, and only if the write has a question for it.
	Stamper func(context.Context) (Stamper, error)
}

// Stamper answers for the policy, which the store does not know.
type Stamper interface {
	// Stamp gives a card's authority once the actor has set its workspace, or refuses if one of the
	// paths lies beyond that. A new card has no stored authority, and gets the actor's.
	Stamp(ctx context.Context, stored *policy.Authority, paths ...string) (*policy.Authority, error)
	// AfterEdit gives what a card's stored authority becomes when the actor changes its instructions.
	AfterEdit(ctx context.Context, stored *policy.Authority) (*policy.Authority, error)
}

func (tx *Tx) stamp(stored *policy.Authority, workspace *Workspace) (*policy.Authority, error) {
	if tx.Actor.Stamper == nil {
		return nil, refuse("the caller has no authority")
	}
	paths := workspace.Paths()
	return ask(tx, "stamp", []any{stored, paths}, &policy.Authority{}, func(a Stamper) (*policy.Authority, error) {
		return a.Stamp(tx.ctx, stored, paths...)
	})
}

// mayChange applies the claim check of the tools.
func (tx *Tx) mayChange(card *Card, in ClaimToken) error {
	claim := card.Metadata.Claim
	if tx.Actor.Owner == "" || claim == nil || claim.OwnerID == tx.Actor.Owner || claim.opensTo(in.Token) {
		return nil
	}
	return refuseCard(card.ID, "is claimed by %s; give its token", claim.OwnerID)
}

func (c *Claim) opensTo(token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(c.Token)) == 1
}

// Changeable reads the card that the target names, under its expectedUpdatedAt and the claim check.
func (tx *Tx) Changeable(in Target) (*Card, error) {
	card, err := tx.guarded(in)
	if err != nil {
		return nil, err
	}
	return card, tx.mayChange(card, in.ClaimToken)
}

// guarded reads the card that the target names, if it is still as of the optional expectedUpdatedAt.
func (tx *Tx) guarded(in Target) (*Card, error) {
	card, err := tx.Card(in.ID)
	switch expected := in.ExpectedUpdatedAt; {
	case err != nil || !expected.Given:
		return card, err
	case !expected.Valid:
		return nil, refuse("expectedUpdatedAt must be a number")
	case expected.Value != float64(card.UpdatedAt):
		return nil, &Conflict{card}
	}
	return card, nil
}
