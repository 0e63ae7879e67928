package board

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/sqlite"
)

// UnarchivedWorkOrders lists every card that is not archived, whatever its status.
func UnarchivedWorkOrders(ctx context.Context, db sqlite.Querier) ([]WorkOrder, error) {
	return workOrders(ctx, db, "NOT coalesce(archived_at, 0)")
}

// BoardDefault is the workspace that a board suggests for its cards.
type BoardDefault struct {
	ID, Name  string
	Workspace Workspace
	// Damage says why the workspace could not be read.
	Damage string
}

// BoardDefaults lists the unarchived boards that have a default workspace.
func BoardDefaults(ctx context.Context, db sqlite.Querier) ([]BoardDefault, error) {
	if columns, err := sqlite.Columns(ctx, db, BoardsTable.Name); err != nil || len(columns) == 0 {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `
		SELECT coalesce(id, ''), coalesce(name, ''), default_workspace_json FROM workboard_boards
		WHERE default_workspace_json NOT IN ('', 'null') AND NOT coalesce(archived_at, 0) ORDER BY id`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var boards []BoardDefault
	for rows.Next() {
		var board BoardDefault
		var workspace []byte
		if err := rows.Scan(&board.ID, &board.Name, &workspace); err != nil {
			return nil, err
		}
		if json.Unmarshal(workspace, &board.Workspace, jsontext.AllowInvalidUTF8(true)) != nil {
			board.Workspace, board.Damage = Workspace{}, "the board's default_workspace_json is not a workspace"
		}
		boards = append(boards, board)
	}
	return boards, rows.Err()
}
