package board

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/sqlite"
)

//go:embed schema.sql
var schemaSQL string

// NewestSchema is the highest schema marker that remit may write beside.
const NewestSchema = 3

// MarkersTable holds one row for each schema that a release has applied.
const MarkersTable = "workboard_schema_migrations"

// SchemaVersion gives the highest schema marker in a board database, or 0.
func SchemaVersion(ctx context.Context, db sqlite.Querier) (int, error) {
	columns, err := sqlite.Columns(ctx, db, MarkersTable)
	if len(columns) == 0 {
		return 0, err
	}
	var version int
	err = db.QueryRowContext(ctx, "SELECT coalesce(max(CAST(substr(id, 8) AS INTEGER)), 0) FROM "+MarkersTable+
		" WHERE id GLOB 'schema-[0-9]*'").Scan(&version)
	return version, err
}

// EnsureSchema adds the tables, indexes and columns that a board database lacks, inside the
// caller's transaction. Every release since 2026.6.1 reads the result.
func EnsureSchema(ctx context.Context, conn *sql.Conn, now time.Time) error {
	var empty bool
	if err := conn.QueryRowContext(ctx,
		"SELECT count(*) = 0 FROM sqlite_schema WHERE name GLOB 'workboard_*'").Scan(&empty); err != nil {
		return err
	}
	if _, err := conn.ExecContext(ctx, schemaSQL); err != nil {
		return err
	}
	if empty {
		// The marker says that every table is STRICT. On older tables it would stop OpenClaw's rebuild.
		_, err := conn.ExecContext(
			ctx, "INSERT INTO "+MarkersTable+" VALUES (?, ?)", fmt.Sprint("schema-", NewestSchema), now.UnixMilli(),
		)
		return err
	}
	for _, added := range []struct {
		to           *sqlite.Table
		column, kind string
	}{
		{CardsTable, "lifecycle_status_source_updated_at", "INTEGER"},
		{BoardsTable, "automation_job_id", "TEXT"},
	} {
		present, err := sqlite.Columns(ctx, conn, added.to.Name)
		if err == nil && !slices.Contains(present, added.column) {
			_, err = conn.ExecContext(ctx,
				fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s", added.to.Name, added.column, added.kind))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
