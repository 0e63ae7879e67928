package board

import (
	"slices"

	"github.com/remit/remit/internal/param"
)

// Changes are the fields to change: those of the patch, or else those beside it.
type Changes struct {
	Patch *CardFields `json:"patch" flag:"-" help:"the fields to change, in place of those beside it"`
	CardFields
}

// UpdateParams are those of [Tx.Update].
type UpdateParams struct {
	Target
	Changes
}

// Update changes a card's fields.
func (tx *Tx) Update(in UpdateParams) (*Card, error) {
	card, err := tx.Changeable(in.Target)
	if err != nil {
		return nil, err
	}
	patch := in.CardFields
	if in.Patch != nil {
		patch = *in.Patch
	}
	card.redactIn(&patch)
	// A status that was observed before the card's last change of status is dropped.
	if observed := patch.Metadata.LifecycleAt; patch.Status != nil && observed.Given && card.Outdates(observed.Or(0)) {
		if patch.Members == 2 && patch.Metadata.Members == 1 { // nothing else was given
			return card, nil
		}
		patch.Status, patch.Metadata.LifecycleAt = nil, param.Number{}
	}
	options := ChangeOptions{CheckPrerequisites: patch.Status != nil, patch: &patch}
	return tx.Change(card, options, func(next *Card) error { return tx.applyPatch(next, patch) })
}

// applyPatch applies an update's fields to a card that is being changed. Naming a workspace
// brings the actor's authority to bear on the card's.
func (tx *Tx) applyPatch(card *Card, in CardFields) error {
	var c checker
	card.Status = c.status(in.WithStatus, card.Status)
	card.Priority = c.choice("priority", &in.Priority, Priorities, card.Priority)
	if in.Position.Valid {
		card.Position = float64(in.Position.Or(0))
	}
	if in.Title != nil {
		card.Title = c.required("title", *in.Title, 180)
	}
	if in.Labels.Given {
		card.Labels = tx.labels(&c, in.Labels)
	}
	if card.Execution != nil && in.SessionKey != nil {
		card.Execution.SessionKey, card.Execution.UpdatedAt = *in.SessionKey, tx.Now
	}
	c.details(card, in)
	c.metadata(&card.Metadata, in.Metadata, tx.Now)
	automation := &card.Metadata.Automation
	c.automation(automation, in.AutomationFields)
	if in.TemplateID != nil {
		card.Metadata.TemplateID = in.TemplateID.Or("", Templates...)
	}
	if c.err == nil && (in.Workspace.Given || in.Metadata.Automation.Workspace.Given) {
		// The whole resulting workspace is checked: a patch with only a branch keeps the old path.
		automation.WorkspaceAccess, c.err = tx.stamp(automation.WorkspaceAccess, automation.Workspace)
	}
	return c.err
}

// details applies the fields that a blank or null value clears.
func (c *checker) details(card *Card, in CardFields) {
	replace := func(name string, given, field *string) {
		if given != nil {
			*field = c.text(name, *given, 4000)
		}
	}
	replace("notes", in.Notes, &card.Notes)
	replace("agentId", in.AgentID, &card.AgentID)
	replace("sessionKey", in.SessionKey, &card.SessionKey)
	replace("runId", in.RunID, &card.RunID)
	replace("taskId", in.TaskID, &card.TaskID)
	replace("sourceUrl", in.SourceURL, &card.SourceURL)
	in.StartedAt.Replace(&card.StartedAt)
	in.CompletedAt.Replace(&card.CompletedAt)
	if in.Execution.Given {
		card.Execution = c.execution(valueOf(in.Execution.Value), card.UpdatedAt)
	}
}

// Outdates reports whether the card's status was set after a session was observed at that time.
func (c *Card) Outdates(observedAt int64) bool {
	if c.Metadata.LifecycleAt != 0 {
		return observedAt < c.Metadata.LifecycleAt
	}
	for _, event := range slices.Backward(c.Events) {
		changed := event.Kind == "created" && c.Status != "todo" ||
			event.Kind == "moved" && event.FromStatus != event.ToStatus
		if changed && event.ToStatus == c.Status {
			return observedAt < event.At
		}
	}
	return false
}

// MoveParams are those of [Tx.Move].
type MoveParams struct {
	Target
	WithStatus `requires:"status"`
	WithPosition
}

// Move gives a card a status, and a position if there is one.
func (tx *Tx) Move(in MoveParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{CheckPrerequisites: in.Status != nil}, func(next *Card, c *checker) {
		c.err = tx.applyPatch(next, CardFields{WithStatus: in.WithStatus, WithPosition: in.WithPosition})
	})
}

// ArchiveParams are those of [Tx.Archive].
type ArchiveParams struct {
	Target
	WithArchived
}

// Archive archives a card, or brings it back.
func (tx *Tx) Archive(in ArchiveParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, _ *checker) {
		next.Metadata.ArchivedAt = in.archivedAt(tx.Now)
	})
}

// BulkParams are those of [Tx.Bulk].
type BulkParams struct {
	IDs []string `json:"ids" required:"yes" names:"card" help:"the cards' ids"`
	WithArchived
	Changes
}

// Bulk applies one patch to several cards, or archives them. Unlike OpenClaw's, it does all or nothing.
func (tx *Tx) Bulk(in BulkParams) (cards []*Card, err error) {
	for _, id := range in.IDs {
		var card *Card
		switch {
		case id == "":
			continue
		case in.Archived != param.Absent:
			card, err = tx.Archive(ArchiveParams{Target{ID: id}, in.WithArchived})
		default:
			card, err = tx.Update(UpdateParams{Target{ID: id}, in.Changes})
		}
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	if len(cards) == 0 {
		return nil, refuse("ids must name at least one card")
	}
	return cards, nil
}
