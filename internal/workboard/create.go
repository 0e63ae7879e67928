package workboard

import (
	"cmp"
	"slices"
)

// Create adds a card with the actor's authority. With a known idempotency key it gives the existing one.
func (tx *Tx) Create(in Input) (*Card, error) { return tx.create(in, newID()) }

// Created reports whether this transaction added the card, rather than found it by an idempotency key.
func (tx *Tx) Created(card *Card) bool { return slices.Contains(tx.created, card.ID) }

func (tx *Tx) create(in Input, id string) (*Card, error) {
	var c checker
	card := &Card{ID: id, CreatedAt: tx.Now, UpdatedAt: tx.Now, Status: c.choice(in, "status", Statuses, "todo")}
	parents, automation := c.names(in, "parents", 120), &card.Metadata.Automation
	c.automation(automation, in)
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

	card.Title, card.Priority, card.Labels = c.required(in, "title", 180), c.choice(in, "priority", Priorities, "normal"), c.labels(in)
	card.Metadata.TemplateID = in.oneOf("templateId", Templates, "")
	c.metadata(&card.Metadata, in.Object("metadata"), tx.Now)
	card.Metadata.ArchivedAt = 0
	c.details(card, in)
	if held && card.execution().Status == "running" {
		card.Execution = nil
	}
	if card.Status == "running" && !in.Has("startedAt") {
		card.StartedAt = tx.Now
	}
	if card.Status == "done" && !in.Has("completedAt") {
		card.CompletedAt = tx.Now
	}
	card.Events = []Event{{ID: newID(), Kind: "created", At: tx.Now, ToStatus: card.Status, SessionKey: card.SessionKey, RunID: card.RunID}}
	card.followExecution()

	err := c.err
	if err == nil {
		automation.WorkspaceAccess, err = tx.stamp(automation.Workspace)
	}
	if err == nil {
		err = cmp.Or(card.Metadata.fit(""), tx.place(card, in))
	}
	if err == nil {
		err = tx.save(nil, card)
	}
	for i := 0; i < len(parents) && err == nil; i++ {
		card, err = tx.link(parents[i], id, in, true)
	}
	return card, err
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
		Where: "CASE WHEN json_valid(automation_json) THEN automation_json ->> 'idempotencyKey' = ? END",
	})
	if at := slices.IndexFunc(found, func(c *Card) bool { return c.Metadata.Automation.Tenant == automation.Tenant }); at >= 0 {
		return found[at], nil
	}
	return nil, err
}

// place gives a new card the position that was asked for, or else the last in its column.
func (tx *Tx) place(card *Card, in Input) error {
	if position := in.Whole("position", -1); position >= 0 {
		card.Position = float64(position)
		return nil
	}
	const afterLast = "SELECT max(coalesce(max(position), 0), 0) + 1000 FROM workboard_cards WHERE board_id = ? AND status = ?"
	return tx.conn.QueryRowContext(tx.ctx, afterLast, card.Board(), card.Status).Scan(&card.Position)
}
