package workboard

import "cmp"

// Unblock puts a card of any status back in todo. Its failures and its claim stay.
func (tx *Tx) Unblock(in Input) (*Card, error) {
	return tx.operate(in, How{}, func(next *Card, _ Input, _ *checker) {
		next.Status, next.Metadata.Stale = "todo", nil
		next.dropDiagnostics("blocked_too_long")
	})
}

// Promote makes a card ready. With force it ignores parents and schedule, until the card is next settled.
func (tx *Tx) Promote(in Input) (*Card, error) {
	return tx.operate(in, How{Holds: in["force"] != true}, func(next *Card, in Input, c *checker) {
		next.Status, next.Metadata.Stale = "ready", nil
		next.remark(c.text(in, "reason", 1000), tx.Now)
		next.dropDiagnostics("stranded_ready", "blocked_too_long")
	})
}

// Reassign gives a card another agent or status, and forgets its failures unless resetFailures is false.
func (tx *Tx) Reassign(in Input) (*Card, error) {
	return tx.operate(in, How{Holds: true}, func(next *Card, in Input, c *checker) {
		next.AgentID = cmp.Or(c.text(in, "agentId", 4000), next.AgentID)
		next.Status = c.choice(in, "status", Statuses, next.Status)
		next.remark(c.text(in, "reason", 1000), tx.Now)
		if in["resetFailures"] != false {
			next.Metadata.FailureCount = 0
			next.dropDiagnostics("blocked_too_long", "repeated_failures")
		}
	})
}

// Reclaim takes a card away from its worker without counting a failure, and settles it.
func (tx *Tx) Reclaim(in Input) (*Card, error) {
	card, err := tx.operate(in, How{Holds: true}, func(next *Card, in Input, c *checker) {
		reason := cmp.Or(c.text(in, "reason", 1000), "Taken back from its worker.")
		if !in.Has("status") && next.Status == "running" {
			next.Status = "ready"
		}
		next.Status = c.choice(in, "status", Statuses, next.Status)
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
