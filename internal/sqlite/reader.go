package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Reader scans tables. It asks only once which columns each has, so it is for one transaction.
type Reader struct {
	db      Querier
	selects map[*Table]string
}

// NewReader reads through db.
func NewReader(db Querier) Reader { return Reader{db, map[*Table]string{}} }

// Scan visits the rows that a clause selects. A column that the database lacks reads as NULL,
// and a table that it lacks has no rows. The row is reused between visits.
func (r Reader) Scan(ctx context.Context, t *Table, clause string, visit func(Row) error, args ...any) error {
	query, err := r.query(ctx, t)
	if query == "" {
		return err
	}
	rows, err := r.db.QueryContext(ctx, query+clause, args...)
	if err != nil {
		return err
	}
	return Each(rows, t, visit)
}

// Scan is [Reader.Scan] for one use.
func Scan(ctx context.Context, db Querier, t *Table, clause string, visit func(Row) error, args ...any) error {
	return NewReader(db).Scan(ctx, t, clause, visit, args...)
}

// Count gives the number of rows that [Reader.Scan] would visit.
func (r Reader) Count(ctx context.Context, t *Table, clause string, args ...any) (count int, err error) {
	query, err := r.query(ctx, t)
	if query == "" {
		return 0, err
	}
	err = r.db.QueryRowContext(ctx, "SELECT count(*) FROM ("+query+clause+")", args...).Scan(&count)
	return count, err
}

// query is empty for a table that the database lacks.
func (r Reader) query(ctx context.Context, t *Table) (_ string, err error) {
	if r.selects[t] == "" {
		r.selects[t], err = selectFrom(ctx, r.db, t)
	}
	return r.selects[t], err
}

func selectFrom(ctx context.Context, db Querier, t *Table) (string, error) {
	present, err := Columns(ctx, db, t.Name)
	if err != nil || len(present) == 0 {
		return "", err
	}
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = "NULL AS " + column.Name
		if slices.Contains(present, column.Name) {
			names[i] = column.Name
		}
	}
	return fmt.Sprintf("SELECT %s FROM %s ", strings.Join(names, ", "), t.Name), nil
}
