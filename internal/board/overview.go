package board

import (
	"strings"
)

// Overview is a card as an agent's list shows it.
type Overview struct {
	ID          string         `json:"id"`
	Title       string         `json:"title"`
	Status      string         `json:"status"`
	Priority    string         `json:"priority"`
	AgentID     string         `json:"agentId,omitzero"`
	Tenant      string         `json:"tenant,omitzero"`
	BoardID     string         `json:"boardId"`
	Parents     []string       `json:"parents,omitzero"`
	Children    []string       `json:"children,omitzero"`
	Claim       *ClaimOverview `json:"claim,omitzero"`
	Diagnostics []Diagnostic   `json:"diagnostics,omitempty"`
	ArchivedAt  int64          `json:"archivedAt,omitzero"`
	UpdatedAt   int64          `json:"updatedAt"`
}

// ClaimOverview is a claim without its token.
type ClaimOverview struct {
	OwnerID         string `json:"ownerId"`
	ClaimedAt       int64  `json:"claimedAt"`
	LastHeartbeatAt int64  `json:"lastHeartbeatAt"`
	ExpiresAt       int64  `json:"expiresAt,omitzero"`
}

// OverviewParams are those of [Tx.Overviews].
type OverviewParams struct {
	WithStatus
	AgentID string `json:"agentId" help:"the agent that is to do the work"`
	Tenant  string `json:"tenant" help:"a name that groups cards within a board"`
	OnBoard
	WithLimit
	IncludeArchived bool `json:"includeArchived" help:"list archived cards too"`
}

// Overviews lists the first cards that match every filter that is given. Of the
// child rows it reads only the links and diagnostics of those cards.
func (tx *Tx) Overviews(in OverviewParams) ([]Overview, error) {
	board, err := in.Board()
	if err != nil {
		return nil, err
	}
	filter := Filter{Board: board, Agent: in.AgentID, Unarchived: !in.IncludeArchived}
	if !in.Status.Blank() {
		filter.Statuses = []string{string(*in.Status)}
	}
	if tenant := in.Tenant; tenant != "" {
		filter.Where, filter.Args = automationField("tenant")+" = ?", []any{tenant}
	}
	where, args := filter.sql()
	cards, err := tx.Cards(Filter{
		Summary: true, With: []string{"workboard_card_links", "workboard_card_diagnostics"},
		Where: "id IN (SELECT id FROM workboard_cards WHERE " + where +
			" ORDER BY instr(?, status), position, created_at, id LIMIT ?)",
		Args: append(args, strings.Join(Statuses, " "), in.limit()),
	})
	if err != nil {
		return nil, err
	}
	overviews := make([]Overview, 0, len(cards))
	for _, card := range cards {
		overviews = append(overviews, card.overview())
	}
	return overviews, nil
}

func (c *Card) overview() Overview {
	m := c.Metadata
	overview := Overview{
		ID: c.ID, Title: c.Title, Status: c.Status, Priority: c.Priority, AgentID: c.AgentID, Tenant: m.Automation.Tenant,
		BoardID: c.Board(), Diagnostics: m.Diagnostics, ArchivedAt: m.ArchivedAt, UpdatedAt: c.UpdatedAt,
	}
	// OpenClaw shows both lists, even empty ones, once a card has any link.
	if len(m.Links) > 0 {
		overview.Parents, overview.Children = append([]string{}, c.Parents()...), append([]string{}, c.children()...)
	}
	if claim := m.Claim; claim != nil {
		overview.Claim = &ClaimOverview{claim.OwnerID, claim.ClaimedAt, claim.LastHeartbeatAt, claim.ExpiresAt}
	}
	return overview
}
