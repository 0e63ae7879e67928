package board

import "cmp"

// unassignedOwner is the owner that all cards without an agent share. The name is OpenClaw's.
const unassignedOwner = "workboard-dispatcher"

// These rules read no child rows, so they hold for a summary too.

// HasLiveClaim reports whether a claim keeps others off the card: until it expires, and on a
// running card for the grace period after that.
func (c *Card) HasLiveClaim(now int64) bool {
	return c.claimUnexpired(now) || c.Metadata.Claim != nil && c.Status == "running" && !c.claimLapsed(now)
}

// HoldsSlot reports whether the card keeps its [Card.SlotOwner] from claiming another, on any board.
func (c *Card) HoldsSlot(now int64) bool {
	working := c.Status == "running" || c.execution().Status == "running" || c.Status != "done" && c.claimUnexpired(now)
	return working && !c.Archived() && !c.claimLapsed(now)
}

// SlotOwner is the owner whose slot the card holds, or would take if it were started.
func (c *Card) SlotOwner(now int64) string {
	var holder string
	if c.claimUnexpired(now) || c.HoldsSlot(now) {
		holder = valueOf(c.Metadata.Claim).OwnerID
	}
	return cmp.Or(holder, c.AgentID, unassignedOwner)
}

func (c *Card) claimUnexpired(now int64) bool { return valueOf(c.Metadata.Claim).ExpiresAt > now }

// claimLapsed reports whether the claim is past its grace period, and so can be reclaimed.
func (c *Card) claimLapsed(now int64) bool {
	expiry := valueOf(c.Metadata.Claim).ExpiresAt
	return expiry != 0 && now-expiry > claimGrace
}

// checkSlot refuses an owner who is busy with a card other than the wanted one.
func (tx *Tx) checkSlot(owner string, wanted *Card) error {
	candidates, err := tx.Cards(Filter{
		Summary: true, Unarchived: true, Args: []any{wanted.ID},
		Where: "id != ? AND (status = 'running' OR execution_status = 'running' OR claim_json IS NOT NULL " +
			"AND status != 'done')",
	})
	for _, other := range candidates {
		if other.HoldsSlot(tx.Now) && other.SlotOwner(tx.Now) == owner {
			return refuse("%s is busy with card %s; finish or release that one first", owner, other.ID)
		}
	}
	return err
}
