package board

import (
	"slices"
	"sync/atomic"
)

// The steps here are shared by the operations on one card.

// operate changes the card named by the parameters that in points to, unless the edit's checker
// refuses. By the time of the edit, they no longer quote the card's token.
func (tx *Tx) operate(in Targeted, options ChangeOptions, edit func(next *Card, c *checker)) (*Card, error) {
	card, err := tx.Changeable(in.Card())
	if err != nil {
		return nil, err
	}
	card.redactIn(in)
	return tx.Change(card, options, func(next *Card) error {
		var c checker
		edit(next, &c)
		return c.err
	})
}

// remark adds a comment, unless it is empty.
func (c *Card) remark(body string, at int64) {
	if body != "" {
		c.Metadata.Comments = append(c.Metadata.Comments, Comment{ID: newID(), Body: body, CreatedAt: at})
	}
}

func (c *Card) dropDiagnostics(kinds ...string) {
	c.Metadata.Diagnostics = slices.DeleteFunc(c.Metadata.Diagnostics, func(d Diagnostic) bool {
		return slices.Contains(kinds, d.Kind)
	})
}

// endAttempts gives every running attempt its outcome.
func (c *Card) endAttempts(status, reason string, at int64) {
	for i := range c.Metadata.Attempts {
		if attempt := &c.Metadata.Attempts[i]; attempt.Status == "running" {
			attempt.Status, attempt.EndedAt = status, at
			if reason != "" {
				attempt.Error = shorten(reason, 800)
			}
		}
	}
}

// endRun gives the card and its running execution a status, and drops the claim.
func (c *Card) endRun(status string, at int64) {
	c.Status, c.Metadata.Claim = status, nil
	if c.execution().Status == "running" {
		c.Execution.Status, c.Execution.UpdatedAt = status, at
	}
}

// failRun blocks the card and counts a failure.
func (c *Card) failRun(reason string, at int64) {
	c.endRun("blocked", at)
	c.endAttempts("blocked", reason, at)
	c.Metadata.FailureCount++
}

// announce adds a notification. It leaves out a key that is too long for one, since OpenClaw
// would then refuse every later write to the card.
func (tx *Tx) announce(card *Card, kind, message, session, run string) {
	notification := Notification{
		ID: newID(), Kind: kind, CreatedAt: tx.Now, Sequence: tx.sequence(), Message: shorten(message, 240),
	}
	if length(session) <= 240 {
		notification.SessionKey = session
	}
	if length(run) <= 120 {
		notification.RunID = run
	}
	card.Metadata.Notifications = append(card.Metadata.Notifications, notification)
}

var lastSequence atomic.Int64

// sequence orders notifications, within one process as OpenClaw does.
func (tx *Tx) sequence() int64 {
	for {
		last := lastSequence.Load()
		if next := max(last+1, tx.Now*1000); lastSequence.CompareAndSwap(last, next) {
			return next
		}
	}
}
