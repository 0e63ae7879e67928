package board

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/sqlite"
)

var keptKinds = map[string]string{
	"workboard_card_comments": kindComment, "workboard_card_links": kindLink, "workboard_card_proof": kindProof,
	"workboard_card_artifacts": kindArtifact, "workboard_card_attachments": kindAttachment,
}

// Writer is a transaction that was not begun by a [Store].
type Writer interface {
	sqlite.Querier
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

// KeepRows keeps the entries that its caller is about to take off their cards in SQL. It does nothing
// for a table of other things, nor for a row that has no card.
func KeepRows(ctx context.Context, db Writer, table *sqlite.Table, where string, args ...any) error {
	kind := keptKinds[table.Name]
	if kind == "" {
		return nil
	}
	// A board that lacks the table is damaged, which must not stop its repair.
	if blobs, err := sqlite.Columns(ctx, db, BlobsTable.Name); len(blobs) == 0 {
		return err
	}
	var members []string
	for _, column := range table.Columns {
		as := "TEXT"
		if column.Kind == sqlite.Integer {
			as = "INTEGER"
		}
		if column.Field != "" {
			members = append(members, fmt.Sprintf("'%s', CAST(%s AS %s)", column.Field, column.Name, as))
		}
	}
	// The patch leaves out what is NULL.
	entries := fmt.Sprintf(`SELECT card_id, '%s' AS kind, coalesce(CAST(id AS TEXT), '') AS entry_id,
			json_patch('{}', json_object(%s)) AS entry_json
		FROM %s WHERE card_id IN (SELECT id FROM workboard_cards WHERE typeof(id) = 'text') AND (%s) ORDER BY ordinal`,
		kind, strings.Join(members, ", "), table.Name, where)
	var found bool
	if err := db.QueryRowContext(ctx, "SELECT EXISTS ("+entries+")", args...).Scan(&found); !found {
		return err
	}
	if _, err := db.ExecContext(ctx, keptSQL); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, keepSQL(entries, time.Now().UnixMilli()), args...)
	return err
}
