package board

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/param"
)

// CreateParams are those of [Tx.Create].
type CreateParams struct {
	CardFields `requires:"title"`
	Parents    param.List `json:"parents" names:"card" help:"ids of the cards that must be done first"`
	ClaimToken
}

// Create adds a card with the actor's authority. With a known idempotency key it gives the existing one.
func (tx *Tx) Create(in CreateParams) (*Card, error) { return tx.create(in, newID()) }

// Created reports whether this transaction added the card, rather than found it by an idempotency key.
func (tx *Tx) Created(card *Card) bool { return slices.Contains(tx.created, card.ID) }

func (tx *Tx) create(in CreateParams, id string) (*Card, error) {
	var c checker
	card := &Card{ID: id, CreatedAt: tx.Now, UpdatedAt: tx.Now, Status: c.status(in.WithStatus, "todo")}
	parents, automation := c.names("parents", in.Parents, 120), &card.Metadata.Automation
	c.automation(automation, in.AutomationFields)
	if c.err != nil {
		return nil, c.err
	}
	if existing, err := tx.withIdempotencyKey(card); existing != nil || err != nil {
		return existing, err
	}
	if len(parents) == 1 {
		automation.CreatedByCardID = cmp.Or(automation.CreatedByCardID, parents[0])
	}
	held := card.holdBack(len(parents) > 0)

	card.Title = c.required("title", valueOf(in.Title), 180)
	card.Priority = c.choice("priority", &in.Priority, Priorities, "normal")
	card.Labels, card.Metadata.TemplateID = tx.labels(&c, in.Labels), in.TemplateID.Or("", Templates...)
	c.metadata(&card.Metadata, in.Metadata, tx.Now)
	card.Metadata.ArchivedAt = 0
	c.details(card, in.CardFields)
	if held && card.execution().Status == "running" {
		card.Execution = nil
	}
	if card.Status == "running" && !in.StartedAt.Given {
		card.StartedAt = tx.Now
	}
	if card.Status == "done" && !in.CompletedAt.Given {
		card.CompletedAt = tx.Now
	}
	card.Events = []Event{
		{ID: newID(), Kind: "created", At: tx.Now, ToStatus: card.Status, SessionKey: card.SessionKey, RunID: card.RunID},
	}
	card.followExecution()
	if c.err != nil {
		return nil, c.err
	}
	return tx.add(card, parents, in)
}

// add stores a new card, with the actor's authority, below its parents.
func (tx *Tx) add(card *Card, parents []string, in CreateParams) (_ *Card, err error) {
	automation := &card.Metadata.Automation
	automation.WorkspaceAccess, err = tx.stamp(nil, automation.Workspace)
	if err != nil {
		return nil, err
	}
	pushedOff, err := card.Metadata.fit("")
	if err := cmp.Or(err, tx.place(card, in.Position)); err != nil {
		return nil, err
	}
	if err := tx.save(nil, card, pushedOff); err != nil {
		return nil, err
	}
	for _, parent := range parents {
		card, err = tx.link(parent, card.ID, in.ClaimToken, true)
		if err != nil {
			return nil, err
		}
	}
	return card, nil
}

// holdBack gives a new card the status that its schedule or its parents call for.
func (c *Card) holdBack(hasParents bool) (held bool) {
	switch {
	case c.Metadata.Automation.ScheduledAt > c.CreatedAt && c.Status != "blocked":
		c.Status = "scheduled"
	case hasParents && (c.Status == "running" || c.Status == "review"):
		c.Status = "todo"
	default:
		return false
	}
	return true
}

func (tx *Tx) withIdempotencyKey(card *Card) (*Card, error) {
	automation := card.Metadata.Automation
	if automation.IdempotencyKey == "" {
		return nil, nil
	}
	found, err := tx.Cards(Filter{
		Board: card.Board(), Args: []any{automation.IdempotencyKey},
		Where: automationField("idempotencyKey") + " = ?",
	})
	if at := slices.IndexFunc(found, func(c *Card) bool {
		return c.Metadata.Automation.Tenant == automation.Tenant
	}); at >= 0 {
		return found[at], nil
	}
	return nil, err
}

// place gives a new card the position that was asked for, or else the last in its column.
func (tx *Tx) place(card *Card, position param.Number) error {
	if position.Valid {
		card.Position = float64(position.Or(0))
		return nil
	}
	const afterLast = "SELECT max(coalesce(max(position), 0), 0) + 1000 FROM workboard_cards WHERE " +
		"board_id = ? AND status = ?"
	return tx.conn.QueryRowContext(tx.ctx, afterLast, card.Board(), card.Status).Scan(&card.Position)
}
