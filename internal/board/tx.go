package board

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/sqlite"
)

// Tx is one transaction. If its function fails, nothing is written.
type Tx struct {
	// Now is the time of the whole transaction.
	Now     int64
	Actor   Actor
	Damaged []Damage

	ctx       context.Context
	state     statedir.State
	conn      *sql.Conn
	questions *questions
	reader    sqlite.Reader
	overflows []Overflow
	created   []string // the ids of the cards that it has added
}

func (tx *Tx) prepareSchema(now time.Time) error {
	version, err := SchemaVersion(tx.ctx, tx.conn)
	if err != nil {
		return err
	}
	if version > NewestSchema {
		return fmt.Errorf("the board has schema %d, and remit writes none newer than %d; update remit", version, NewestSchema)
	}
	return EnsureSchema(tx.ctx, tx.conn, now)
}

func (tx *Tx) exec(statement string, args ...any) (changed int64, err error) {
	result, err := tx.conn.ExecContext(tx.ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (tx *Tx) each(query string, args []any, visit func(*sql.Rows) error) error {
	rows, err := tx.conn.QueryContext(tx.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Shell builds the commands that are advised for this board.
func (tx *Tx) Shell() shell.Shell { return tx.state.Shell() }

func (tx *Tx) report(damaged ...Damage) {
	for _, damage := range damaged {
		damage.shell = tx.Shell()
		if !slices.Contains(tx.Damaged, damage) {
			tx.Damaged = append(tx.Damaged, damage)
		}
	}
}
