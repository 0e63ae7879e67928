// Package board reads and writes OpenClaw's card store, plugins/workboard/workboard.sqlite.
package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/policy"
)

// ErrNoCard is returned by [FindWorkOrder] and [Tx.Card] for an id that no card has.
var ErrNoCard = errors.New("no such card")

// WorkOrder is the part of a card that says who would work on it, where, and by whose authority.
type WorkOrder struct {
	ID, Title, Status, AgentID string
	Labels                     []string
	Archived                   bool
	RunID                      string
	ClaimedAt                  int64 // 0 without a claim
	Board                      string
	Workspace                  *Workspace
	Access                     *policy.Authority
	// Damage says why the last three could not be read. One damaged card does not hide the rest.
	Damage string
}

// Placement is the same for cards that have the same agent, workspace and authority.
func (card WorkOrder) Placement() string {
	text, _ := json.Marshal([]any{card.AgentID, card.Workspace, card.Access}, jsontext.AllowInvalidUTF8(true))
	return string(text) // what was decoded always encodes
}

// ReadyWorkOrders lists the unarchived ready cards, in list order.
func ReadyWorkOrders(ctx context.Context, db sqlite.Querier) ([]WorkOrder, error) {
	return workOrders(ctx, db, "status = 'ready' AND NOT coalesce(archived_at, 0) ORDER BY position, created_at, id")
}

const unfinished = "status <> 'done' AND NOT coalesce(archived_at, 0)"

// UnfinishedWorkOrders lists the cards that may yet start.
func UnfinishedWorkOrders(ctx context.Context, db sqlite.Querier) ([]WorkOrder, error) {
	return workOrders(ctx, db, unfinished+" ORDER BY position, created_at, id")
}

// Readers lists the cards that may yet start, and are children of a card or have one of the agents.
func Readers(ctx context.Context, db sqlite.Querier, parent string, agents []string) ([]WorkOrder, error) {
	list, _ := json.Marshal(agents, jsontext.AllowInvalidUTF8(true)) // texts always encode
	return workOrders(ctx, db, unfinished+` AND (agent_id IN (SELECT value FROM json_each(?))
		OR id IN (SELECT card_id FROM workboard_card_links WHERE type = 'parent' AND target_card_id = ?))`, string(list),
		parent)
}

// DefaultFolders gives, by board, the path of each default workspace that has one.
func DefaultFolders(ctx context.Context, db sqlite.Querier) (folders map[string]string, err error) {
	var text []byte
	err = db.QueryRowContext(ctx, `SELECT json_group_object(id, CAST(default_workspace_json ->> '$.path' AS TEXT))
		FROM workboard_boards WHERE json_valid(default_workspace_json)`).Scan(&text)
	if err == nil {
		err = json.Unmarshal(text, &folders)
	}
	return folders, err
}

// AllWorkOrders lists every card, archived or not.
func AllWorkOrders(ctx context.Context, db sqlite.Querier) ([]WorkOrder, error) {
	return workOrders(ctx, db, "true")
}

// WorkOrdersWithID lists the card that has exactly this id, if there is one.
func WorkOrdersWithID(ctx context.Context, db sqlite.Querier, id string) ([]WorkOrder, error) {
	return workOrders(ctx, db, "id = ?", id)
}

// FindWorkOrder finds one card by its id, or by a prefix that only it has.
func FindWorkOrder(ctx context.Context, db sqlite.Querier, id string) (WorkOrder, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return WorkOrder{}, fmt.Errorf("%w: the id is empty", ErrNoCard)
	}
	found, err := workOrders(ctx, db, "id >= ?1 AND id < ?1 || char(0x10ffff) ORDER BY id LIMIT 4", id)
	switch {
	case err != nil:
		return WorkOrder{}, err
	case len(found) == 0:
		return WorkOrder{}, fmt.Errorf("%w: %s", ErrNoCard, id)
	case len(found) == 1 || found[0].ID == id:
		return found[0], nil
	}
	ids := make([]string, len(found))
	for i, card := range found {
		ids[i] = card.ID
	}
	return WorkOrder{}, fmt.Errorf("several cards start with %s, such as %s; give more of the id",
		id, strings.Join(ids, ", "))
}

func workOrders(ctx context.Context, db sqlite.Querier, where string, args ...any) ([]WorkOrder, error) {
	columns, err := sqlite.Columns(ctx, db, "workboard_cards")
	if err != nil || len(columns) == 0 {
		return nil, err
	}
	// A verdict can do without these.
	optional := func(column string) string {
		if slices.Contains(columns, column) {
			return column
		}
		return "NULL"
	}
	query := fmt.Sprintf(`
		SELECT id, coalesce(title, ''), coalesce(status, ''), coalesce(agent_id, ''), coalesce(%[1]s, ''),
			coalesce(%[2]s, 0) != 0, coalesce(%[3]s, ''),
			CAST(coalesce(iif(json_valid(%[4]s), %[4]s ->> 'claimedAt', 0), 0) AS INTEGER), automation_json,
			(SELECT json_group_array(CAST(label AS TEXT) ORDER BY ordinal) FROM workboard_card_labels WHERE card_id = id)
		FROM workboard_cards WHERE `,
		optional("board_id"), optional("archived_at"), optional("run_id"), optional("claim_json"))
	rows, err := db.QueryContext(ctx, query+where, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var cards []WorkOrder
	for rows.Next() {
		var card WorkOrder
		var automation, labels []byte
		err := rows.Scan(&card.ID, &card.Title, &card.Status, &card.AgentID, &card.Board,
			&card.Archived, &card.RunID, &card.ClaimedAt, &automation, &labels)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(labels, &card.Labels, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, fmt.Errorf("labels of card %s: %w", card.ID, err)
		}
		card.place(automation)
		cards = append(cards, card)
	}
	return cards, rows.Err()
}

func (card *WorkOrder) place(automationJSON []byte) {
	var automation struct {
		Board     string            `json:"boardId"`
		Workspace *Workspace        `json:"workspace"`
		Access    *policy.Authority `json:"workspaceAccess"`
	}
	if len(automationJSON) == 0 {
		card.Board = defaultBoard
		return
	}
	if err := json.Unmarshal(automationJSON, &automation, jsontext.AllowInvalidUTF8(true)); err != nil {
		card.Board = cmp.Or(card.Board, defaultBoard) // its column is all that can tell
		card.Damage = "the card's automation_json is not valid JSON"
		if wrong := new(json.SemanticError); errors.As(err, &wrong) {
			card.Damage = fmt.Sprintf("the card's automation_json has a value of the wrong type at %q", wrong.JSONPointer)
		}
		return
	}
	card.Workspace, card.Access = automation.Workspace, automation.Access
	card.Board = cmp.Or(automation.Board, defaultBoard)
}
