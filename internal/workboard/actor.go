package workboard

import (
	"context"
	"crypto/subtle"
)

// Actor is who operates the board. Its zero value can set no workspace and create no card.
type Actor struct {
	// Owner is set for an agent's tools. They may change a claimed card only as its owner or with its token.
	Owner     string
	Authority Authority
}

// Authority answers for the policy, which the store does not know.
type Authority interface {
	// Stamp gives the actor's own authority, or refuses if one of the paths lies beyond it.
	Stamp(ctx context.Context, paths ...string) (*WorkspaceAccess, error)
	// AfterEdit gives what a card's stored authority becomes when the actor changes its instructions.
	AfterEdit(ctx context.Context, stored *WorkspaceAccess) (*WorkspaceAccess, error)
}

func (tx *Tx) stamp(workspace *Workspace) (*WorkspaceAccess, error) {
	if tx.Actor.Authority == nil {
		return nil, refuse("the caller has no authority")
	}
	var paths []string
	for _, path := range []string{valueOf(workspace).Path, valueOf(workspace).SourcePath} {
		if path != "" {
			paths = append(paths, path)
		}
	}
	return tx.Actor.Authority.Stamp(tx.ctx, paths...)
}

// mayChange applies the claim check of the tools. The token is the input's.
func (tx *Tx) mayChange(card *Card, in Input) error {
	claim := card.Metadata.Claim
	if tx.Actor.Owner == "" || claim == nil || claim.OwnerID == tx.Actor.Owner || claim.opensTo(in.Text("token")) {
		return nil
	}
	return refuse("card %s is claimed by %s; give its token", card.ID, claim.OwnerID)
}

func (c *Claim) opensTo(token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(c.Token)) == 1
}

// Changeable reads the card that the input's id names, under its expectedUpdatedAt and the claim check.
func (tx *Tx) Changeable(in Input) (*Card, error) {
	card, err := tx.guarded(in)
	if err == nil {
		err = tx.mayChange(card, in)
	}
	if err != nil {
		return nil, err
	}
	return card, nil
}

// guarded reads the card that id names, if it is still as of the optional expectedUpdatedAt.
func (tx *Tx) guarded(in Input) (*Card, error) {
	card, err := tx.Card(in.Text("id"))
	if expected, given := in["expectedUpdatedAt"]; err == nil && given {
		at, ok := expected.(float64)
		if !ok {
			return nil, refuse("expectedUpdatedAt must be a number")
		}
		if at != float64(card.UpdatedAt) {
			return nil, &Conflict{card}
		}
	}
	return card, err
}
