package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"hash/maphash"
)

// Writer adds rows through prepared statements. It keeps a checksum of them instead of a copy,
// so that they can be read back in constant memory.
type Writer struct {
	conn   *sql.Conn
	seed   maphash.Seed
	tables map[*Table]*written
}

type written struct {
	insert statement
	args   []driver.NamedValue
	after  int64 // the highest rowid before the first insert
	rows   int
	sum    uint64
}

// statement is the driver's own. Going around database/sql, which copies and converts the
// arguments of each call, takes a tenth off an insert. It is used only inside [sql.Conn.Raw].
type statement interface {
	driver.Stmt
	driver.StmtExecContext
}

// NewWriter writes through conn, inside the caller's transaction.
func NewWriter(conn *sql.Conn) *Writer {
	return &Writer{conn: conn, seed: maphash.MakeSeed(), tables: map[*Table]*written{}}
}

// Insert adds a row. It reports false, and adds nothing, if the row's key is taken.
func (w *Writer) Insert(ctx context.Context, row Row) (bool, error) {
	state := w.tables[row.Table]
	if state != nil && state.insert == nil {
		return false, sql.ErrConnDone
	}
	if state == nil {
		var err error
		state, err = w.prepare(ctx, row.Table)
		if err != nil {
			return false, fmt.Errorf("%s: %w", row.Table.Name, err)
		}
		w.tables[row.Table] = state
	}
	for i, value := range row.Values {
		state.args[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	var result driver.Result
	err := w.conn.Raw(func(any) (err error) {
		result, err = state.insert.ExecContext(ctx, state.args)
		return err
	})
	if err != nil {
		return false, fmt.Errorf("%s: %w", row.Table.Name, err)
	}
	if added, err := result.RowsAffected(); added == 0 {
		return false, err
	}
	state.rows++
	state.sum += w.checksum(row)
	return true, nil
}

func (w *Writer) prepare(ctx context.Context, t *Table) (*written, error) {
	state := &written{args: make([]driver.NamedValue, len(t.Columns))}
	if err := w.conn.QueryRowContext(ctx, "SELECT coalesce(max(rowid), 0) FROM "+t.Name).Scan(&state.after); err != nil {
		return nil, err
	}
	return state, w.conn.Raw(func(conn any) error {
		prepared, err := conn.(driver.Conn).Prepare(t.InsertSQL() + " ON CONFLICT DO NOTHING")
		state.insert, _ = prepared.(statement)
		return err
	})
}

// checksum covers each value with its place in the row.
func (w *Writer) checksum(row Row) (sum uint64) {
	for i, value := range row.Values {
		var hash uint64
		switch v := value.(type) {
		case string:
			hash = maphash.String(w.seed, v)
		case []byte:
			hash = maphash.Bytes(w.seed, v)
		case int64:
			hash = uint64(v)
		case float64:
			hash = maphash.Comparable(w.seed, v)
		default:
			continue
		}
		sum = maphash.Comparable(w.seed, [3]uint64{sum, uint64(i), hash})
	}
	return sum
}

// Verify reads the added rows from db and fails unless they are exactly those given to Insert.
// It may be called after Close.
func (w *Writer) Verify(ctx context.Context, db Querier) error {
	for t, want := range w.tables {
		var got written
		err := Scan(ctx, db, t, "WHERE rowid > ?", func(row Row) error {
			got.rows++
			got.sum += w.checksum(row)
			return nil
		}, want.after)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if got.rows != want.rows || got.sum != want.sum {
			return fmt.Errorf("%s: the %d rows read back differ from the %d written", t.Name, got.rows, want.rows)
		}
	}
	return nil
}

// Close releases the prepared statements.
func (w *Writer) Close() {
	for _, state := range w.tables {
		if state.insert != nil {
			_ = w.conn.Raw(func(any) error { return state.insert.Close() })
			state.insert = nil
		}
	}
}
