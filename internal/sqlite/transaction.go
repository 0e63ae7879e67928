package sqlite

import (
	"context"
	"database/sql"
	"fmt"
)

// Transaction is how one begins, and how it ends if nothing fails.
type Transaction struct{ begin, end string }

// The kinds of transaction.
var (
	Reading = Transaction{"BEGIN", "ROLLBACK"}
	Writing = Transaction{"BEGIN IMMEDIATE", "COMMIT"}
)

// Run calls a function once the transaction has begun. If that fails, or ctx has ended by then,
// nothing is written. The path names the database in an error.
func (t Transaction) Run(
	ctx context.Context, db *sql.DB, path string, run func(context.Context, *sql.Conn) error,
) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, t.begin); err != nil {
		return fmt.Errorf("%s: %w", path, explainBusy(err))
	}
	// The driver watches a context that can end with a goroutine for each statement.
	unwatched := context.WithoutCancel(ctx)
	err = run(unwatched, conn)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		_, _ = conn.ExecContext(unwatched, "ROLLBACK") // closing the database does it too
		return err
	}
	_, err = conn.ExecContext(unwatched, t.end)
	return explainBusy(err)
}
