package board

import (
	"cmp"

	"github.com/remit/remit/internal/param"
)

// Unblock puts a card of any status back in todo. Its failures and its claim stay.
func (tx *Tx) Unblock(in Target) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, _ *checker) {
		next.Status, next.Metadata.Stale = "todo", nil
		next.dropDiagnostics("blocked_too_long")
	})
}

// PromoteParams are those of [Tx.Promote].
type PromoteParams struct {
	Target
	Force bool `json:"force" help:"ignore unfinished parents and the schedule"`
	WithReason
}

// Promote makes a card ready. With force it ignores parents and schedule, until the card is next settled.
func (tx *Tx) Promote(in PromoteParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{CheckPrerequisites: !in.Force}, func(next *Card, c *checker) {
		next.Status, next.Metadata.Stale = "ready", nil
		next.remark(c.text("reason", in.Reason, 1000), tx.Now)
		next.dropDiagnostics("stranded_ready", "blocked_too_long")
	})
}

// TakeBackBlock makes a card ready whose worker was refused, and does not hold that against its retries.
func (tx *Tx) TakeBackBlock(in Target) (*Card, error) {
	return tx.operate(&in, ChangeOptions{CheckPrerequisites: true}, func(next *Card, _ *checker) {
		next.Status, next.Metadata.Stale = "ready", nil
		next.Metadata.FailureCount = max(next.Metadata.FailureCount-1, 0)
		next.dropDiagnostics("blocked_too_long")
	})
}

// ReassignParams are those of [Tx.Reassign].
type ReassignParams struct {
	ReclaimParams
	AgentID       string       `json:"agentId" help:"the agent that is to do the work"`
	ResetFailures param.Switch `json:"resetFailures" help:"false keeps the count of failures"`
}

// Reassign gives a card another agent or status, and forgets its failures unless resetFailures is false.
func (tx *Tx) Reassign(in ReassignParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{CheckPrerequisites: true}, func(next *Card, c *checker) {
		next.AgentID = cmp.Or(c.text("agentId", in.AgentID, 4000), next.AgentID)
		next.Status = c.status(in.WithStatus, next.Status)
		next.remark(c.text("reason", in.Reason, 1000), tx.Now)
		if in.ResetFailures != param.Off {
			next.Metadata.FailureCount = 0
			next.dropDiagnostics("blocked_too_long", "repeated_failures")
		}
	})
}

// ReclaimParams are those of [Tx.Reclaim].
type ReclaimParams struct {
	Target
	WithStatus
	WithReason
}

// Reclaim takes a card away from its worker without counting a failure, and settles it.
func (tx *Tx) Reclaim(in ReclaimParams) (*Card, error) {
	card, err := tx.operate(&in, ChangeOptions{CheckPrerequisites: true}, func(next *Card, c *checker) {
		reason := cmp.Or(c.text("reason", in.Reason, 1000), "Taken back from its worker.")
		if in.Status == nil && next.Status == "running" {
			next.Status = "ready"
		}
		next.Status = c.status(in.WithStatus, next.Status)
		if next.execution().Status == "running" {
			next.Execution = nil
		}
		next.Metadata.Claim, next.Metadata.Stale = nil, nil
		next.endAttempts("stopped", reason, tx.Now)
		next.remark(reason, tx.Now)
	})
	if err != nil {
		return nil, err
	}
	return tx.Settle(card)
}
