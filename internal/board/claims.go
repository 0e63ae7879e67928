package board

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/param"
)

// Durations in milliseconds.
const (
	defaultClaimTTL = 30 * 60_000
	// claimGrace is how long a worker may be late with its heartbeat before its card is taken away.
	claimGrace = 5 * 60_000
	// latestTime is the last that JavaScript's Date can hold.
	latestTime = 8_640_000_000_000_000
)

// Claimed is the one result that shows a claim's token.
type Claimed struct {
	Card  *Card  `json:"card"`
	Token string `json:"token"`
}

// WithOwner names the owner of a claim. For an agent it is always the agent itself.
type WithOwner struct {
	OwnerID string `json:"ownerId" only:"operators" help:"who holds the claim"`
}

// ClaimParams are those of [Tx.Claim].
type ClaimParams struct {
	Target
	WithOwner  `requires:"ownerId"`
	TTLSeconds param.Number `json:"ttlSeconds" help:"how long the claim lasts without a heartbeat; 1800 unless given"`
}

// Claim reserves a card for an owner who has no other work, and starts it if it was waiting.
func (tx *Tx) Claim(in ClaimParams) (Claimed, error) {
	var c checker
	owner := c.required("ownerId", cmp.Or(tx.Actor.Owner, in.OwnerID), 120)
	token := c.text("token", in.Token, 160)
	if token == "" || token == Redacted {
		token = newID()
	}
	if c.err != nil {
		return Claimed{}, c.err
	}
	// The tools' claim check does not apply: anyone may take over a claim that has run out.
	card, err := tx.guarded(in.Target)
	if err != nil {
		return Claimed{}, err
	}
	card, err = tx.Settle(card)
	if err != nil {
		return Claimed{}, err
	}
	if err := cmp.Or(card.claimable(tx.Now), tx.checkSlot(owner, card)); err != nil {
		return Claimed{}, err
	}
	ttl := int64(defaultClaimTTL)
	if in.TTLSeconds.Valid {
		ttl = milliseconds(max(in.TTLSeconds.Or(0), 1))
	}
	card, err = tx.Change(card, ChangeOptions{}, func(next *Card) error {
		if slices.Contains([]string{"backlog", "todo", "ready"}, next.Status) {
			next.Status = "running"
		}
		next.Metadata.Claim = &Claim{
			OwnerID: owner, Token: Token(token), ClaimedAt: tx.Now, LastHeartbeatAt: tx.Now,
			ExpiresAt: min(tx.Now+ttl, latestTime),
		}
		next.dropDiagnostics("stranded_ready")
		return nil
	})
	if err != nil {
		return Claimed{}, err
	}
	return Claimed{card, token}, nil
}

func milliseconds(seconds int64) int64 { return min(seconds, latestTime/1000) * 1000 }

func (c *Card) claimable(now int64) error {
	live := c.HasLiveClaim(now)
	switch {
	case c.Archived():
		return refuseCard(c.ID, "is archived, so it cannot be claimed")
	case len(c.Parents()) > 0 && c.Status != "ready" && !live:
		return refuse("card %s has parents and is %s; it can be claimed only once they are done and it is ready",
			c.ID, c.Status)
	case c.Status == "scheduled":
		return refuseCard(c.ID, "is scheduled for later, so it cannot be claimed yet")
	case c.outOfRetries():
		return refuse("card %s has failed %d times and has no retry left; reassign it to start afresh",
			c.ID, c.Metadata.FailureCount)
	case live:
		return refuseCard(c.ID, "is already claimed by %s", c.Metadata.Claim.OwnerID)
	}
	return nil
}

func (c *Card) outOfRetries() bool {
	budget := c.Metadata.Automation.MaxRetries
	return budget > 0 && c.Metadata.FailureCount > budget
}

// HeartbeatParams are those of [Tx.Heartbeat].
type HeartbeatParams struct {
	Target
	WithOwner
	Note string `json:"note" help:"a short remark"`
}

// Heartbeat renews a claim for as long again. A note becomes a comment.
func (tx *Tx) Heartbeat(in HeartbeatParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		claim := next.Metadata.Claim
		if claim == nil {
			c.keep(refuseCard(next.ID, "is not claimed"))
			return
		}
		tx.checkHolder(next, in.Token, in.OwnerID, c)
		now := max(tx.Now, claim.LastHeartbeatAt+1)
		if claim.ExpiresAt != 0 {
			ttl := int64(defaultClaimTTL)
			if claim.ExpiresAt > claim.ClaimedAt {
				ttl = max(claim.ExpiresAt-claim.LastHeartbeatAt, 1)
			}
			claim.ExpiresAt = min(now+ttl, latestTime)
		}
		claim.LastHeartbeatAt = now
		next.remark(c.text("note", in.Note, 400), now)
		next.dropDiagnostics("running_without_heartbeat")
	})
}

// ReleaseParams are those of [Tx.Release].
type ReleaseParams struct {
	Target
	WithOwner
	WithStatus
}

// Release drops a card's claim. The status stays unless one is given.
func (tx *Tx) Release(in ReleaseParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{CheckPrerequisites: in.Status != nil}, func(next *Card, c *checker) {
		next.Status = c.status(in.WithStatus, next.Status)
		tx.checkHolder(next, in.Token, in.OwnerID, c)
		next.Metadata.Claim = nil
	})
}

// checkHolder checks the token if one is given, else the owner if one is named, else nothing.
func (tx *Tx) checkHolder(card *Card, token, owner string, c *checker) {
	claim, owner := card.Metadata.Claim, cmp.Or(tx.Actor.Owner, owner)
	switch {
	case claim == nil:
	case token != "" && !claim.opensTo(token):
		c.fail("that is not the token of the claim on card %s", card.ID)
	case token == "" && owner != "" && owner != claim.OwnerID:
		c.keep(refuseCard(card.ID, "is claimed by another owner, %s", claim.OwnerID))
	}
}
