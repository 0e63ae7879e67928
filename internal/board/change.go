package board

import (
	"cmp"
	"errors"
	"slices"

	"github.com/remit/remit/policy"
)

// ChangeOptions hold what differs between one kind of change and another.
type ChangeOptions struct {
	// CheckPrerequisites refuses a status that the card's parents or schedule forbid.
	CheckPrerequisites bool
	// Event names the event, in place of the one that the change would imply.
	Event string
	// KeepProof is the id of a proof that must survive the size limit.
	KeepProof string
	// patch is that of an update. A startedAt or completedAt that it clears stays clear.
	patch *CardFields
}

// Change applies an edit to a copy of a card, adds what every write brings, and stores it.
// The copy's UpdatedAt is already the time of this write.
func (tx *Tx) Change(card *Card, options ChangeOptions, edit func(next *Card) error) (*Card, error) {
	if card.summary {
		return nil, errors.New("a card's summary cannot be written")
	}
	next := card.clone()
	next.UpdatedAt = max(tx.Now, card.UpdatedAt+1)
	if err := edit(next); err != nil {
		return nil, err
	}
	followStatus(card, next, valueOf(options.patch))
	if err := tx.followInstructions(card, next); err != nil {
		return nil, err
	}
	next.followExecution()
	pushedOff, err := next.Metadata.fit(options.KeepProof)
	if err != nil {
		return nil, err
	}
	event := Event{Kind: options.Event}
	if options.Event == "" {
		event = impliedEvent(card, next)
	}
	event.ID, event.At = newID(), next.UpdatedAt
	next.Events = newest(append(next.Events, event), maxEvents)
	if options.CheckPrerequisites {
		if err := tx.checkPrerequisites(card, next); err != nil {
			return nil, err
		}
	}
	return next, tx.save(card, next, pushedOff)
}

func followStatus(card, next *Card, patch CardFields) {
	if next.Status == "running" && !patch.StartedAt.Given {
		next.StartedAt = cmp.Or(next.StartedAt, next.UpdatedAt)
	}
	switch {
	case next.Status != "done":
		next.CompletedAt = 0
	case !patch.CompletedAt.Given:
		next.CompletedAt = cmp.Or(next.CompletedAt, next.UpdatedAt)
	}
	// A status that nobody synced from a session is a manual one.
	if next.Status != card.Status && next.Metadata.LifecycleAt == card.Metadata.LifecycleAt {
		next.Metadata.LifecycleAt = 0
	}
}

// followInstructions keeps an editor from borrowing the authority of whoever saved the card.
func (tx *Tx) followInstructions(card, next *Card) (err error) {
	if tx.Actor.Stamper != nil &&
		(next.Title != card.Title || next.Notes != card.Notes || next.AgentID != card.AgentID) {
		stored := copyOf(next.Metadata.Automation.WorkspaceAccess)
		next.Metadata.Automation.WorkspaceAccess, err = ask(tx, "edit", stored, stored,
			func(a Stamper) (*policy.Authority, error) {
				return a.AfterEdit(tx.ctx, stored)
			})
	}
	return err
}

// followExecution adds or updates the attempt of the card's execution, and counts failures.
func (c *Card) followExecution() {
	e, m := c.Execution, &c.Metadata
	if e == nil {
		return
	}
	key := cmp.Or(e.RunID, e.SessionKey, e.ID)
	at := slices.IndexFunc(m.Attempts, func(a Attempt) bool {
		return e.RunID != "" && a.RunID == e.RunID || e.RunID == "" && a.ID == key
	})
	if at < 0 {
		at, m.Attempts = len(m.Attempts), append(m.Attempts, Attempt{ID: key, StartedAt: e.StartedAt})
	}
	attempt := &m.Attempts[at]
	failedBefore := attempt.Status == "blocked" || attempt.Status == "failed"
	attempt.Mode = e.Mode
	attempt.Engine = e.Engine
	attempt.Model = e.Model
	attempt.SessionKey = e.SessionKey
	attempt.RunID = e.RunID
	attempt.EndedAt = e.UpdatedAt
	switch e.Status {
	case "running":
		attempt.Status, attempt.EndedAt = "running", 0
	case "blocked":
		attempt.Status = "blocked"
		if !failedBefore {
			m.FailureCount++
		}
	case "review", "done":
		attempt.Status, attempt.Error, m.FailureCount = "succeeded", "", 0
	default:
		attempt.Status = "stopped"
	}
}

func (tx *Tx) checkPrerequisites(card, next *Card) error {
	if !slices.Contains([]string{"ready", "running", "review", "done"}, next.Status) {
		return nil
	}
	if done, err := tx.allDone(next.Parents()); err != nil || !done {
		return cmp.Or(err, refuseCard(card.ID, "cannot be %s until its parents are done", next.Status))
	}
	at := next.Metadata.Automation.ScheduledAt
	if next.Status != "done" && (at > tx.Now || card.Status == "scheduled" && at == 0) {
		return refuseCard(card.ID, "is scheduled for later, so it cannot be %s yet", next.Status)
	}
	return nil
}
