package workboard

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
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

// Overviews lists the first cards that match the input's status, agentId, tenant and boardId. Of the
// child rows it reads only the links and diagnostics of those cards.
func (tx *Tx) Overviews(in Input) ([]Overview, error) {
	board, err := in.Board()
	if err != nil {
		return nil, err
	}
	filter := Filter{Board: board, Agent: in.Text("agentId"), Unarchived: in["includeArchived"] != true}
	if status := in.Text("status"); status != "" {
		filter.Statuses = []string{status}
	}
	if tenant := in.Text("tenant"); tenant != "" {
		filter.Where, filter.Args = "CASE WHEN json_valid(automation_json) THEN automation_json ->> 'tenant' = ? END", []any{tenant}
	}
	where, args := filter.sql()
	cards, err := tx.Cards(Filter{
		Summary: true,
		Where:   "id IN (SELECT id FROM workboard_cards WHERE " + where + " ORDER BY instr(?, status), position, created_at, id LIMIT ?)",
		Args:    append(args, strings.Join(Statuses, " "), min(max(in.Whole("limit", 50), 1), 200)),
	})
	if err != nil {
		return nil, err
	}
	overviews := make([]Overview, 0, len(cards))
	for _, card := range cards {
		damage, err := tx.loadLists(card, "workboard_card_links", "workboard_card_diagnostics")
		switch {
		case err != nil:
			return nil, err
		case damage != nil:
			tx.Damaged = append(tx.Damaged, Damage{card.ID, problem(damage)})
		default:
			overviews = append(overviews, card.overview())
		}
	}
	return overviews, nil
}

func (tx *Tx) loadLists(card *Card, tables ...string) (damage, err error) {
	for _, child := range childLists {
		if err == nil && slices.Contains(tables, child.name()) {
			err = tx.each(fmt.Sprintf(child.selection(), "card_id = ?"), []any{card.ID}, func(rows *sql.Rows) error {
				_, err := child.scan(rows, func(string) *Card { return card })
				damage = cmp.Or(damage, err)
				return nil
			})
		}
	}
	return damage, err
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
