package sqlite

import (
	"context"
	"database/sql"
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
func (r Reader) Scan(ctx context.Context, t *Table, clause string, visit func(Row) error, args ...any) (err error) {
	if r.selects[t] == "" {
		r.selects[t], err = selectFrom(ctx, r.db, t)
		if r.selects[t] == "" {
			return err
		}
	}
	rows, err := r.db.QueryContext(ctx, r.selects[t]+clause, args...)
	if err != nil {
		return err
	}
	return Each(rows, t, visit)
}

// Scan is [Reader.Scan] for one use.
func Scan(ctx context.Context, db Querier, t *Table, clause string, visit func(Row) error, args ...any) error {
	return NewReader(db).Scan(ctx, t, clause, visit, args...)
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

// Each visits the rows of a query that gives the table's columns, and closes them.
func Each(rows *sql.Rows, t *Table, visit func(Row) error) error {
	defer rows.Close()
	row := t.NewRow()
	into := make([]any, len(row.Values))
	for i := range into {
		into[i] = &row.Values[i]
	}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Finder looks rows up by one column, through prepared statements.
type Finder struct {
	conn    *sql.Conn
	lookups map[lookupKey]lookup
}

type lookupKey struct {
	table  *Table
	column string
}

type lookup struct {
	statement *sql.Stmt         // nil when the table is absent
	rowids    map[string]string // stands in for a missing index
}

// NewFinder reads through conn. A nil conn is an empty database.
func NewFinder(conn *sql.Conn) *Finder {
	return &Finder{conn: conn, lookups: map[lookupKey]lookup{}}
}

// Find gives the rows whose column has the value, a list's rows in their order.
func (f *Finder) Find(ctx context.Context, t *Table, column, value string) ([]Row, error) {
	if f.conn == nil {
		return nil, nil
	}
	l, ok := f.lookups[lookupKey{t, column}]
	if !ok {
		var err error
		l, err = f.prepare(ctx, t, column)
		if err != nil {
			return nil, err
		}
		f.lookups[lookupKey{t, column}] = l
	}
	if l.rowids != nil {
		value = l.rowids[value]
	}
	if l.statement == nil || value == "" {
		return nil, nil
	}
	rows, err := l.statement.QueryContext(ctx, value)
	if err != nil {
		return nil, err
	}
	var found []Row
	err = Each(rows, t, func(row Row) error {
		found = append(found, Row{Table: t, Values: slices.Clone(row.Values)})
		return nil
	})
	return found, err
}

func (f *Finder) prepare(ctx context.Context, t *Table, column string) (lookup, error) {
	var l lookup
	query, err := selectFrom(ctx, f.conn, t)
	if query == "" {
		return l, err
	}
	var indexed bool
	if err := f.conn.QueryRowContext(ctx,
		`SELECT count(*) > 0 FROM pragma_index_list(?) AS list, pragma_index_info(list.name) AS info
		WHERE info.seqno = 0 AND info.name = ?`, t.Name, column).Scan(&indexed); err != nil {
		return l, err
	}
	where := "WHERE " + column + " = ?"
	if !indexed {
		// Old boards lack most indexes, and a scan for each card would take quadratic time.
		where = "WHERE rowid IN (SELECT value FROM json_each(?))"
		l.rowids, err = f.groupRowids(ctx, t, column)
		if err != nil {
			return l, err
		}
	}
	if t.Index("ordinal") >= 0 {
		where += " ORDER BY ordinal"
	}
	l.statement, err = f.conn.PrepareContext(ctx, query+where)
	return l, err
}

func (f *Finder) groupRowids(ctx context.Context, t *Table, column string) (map[string]string, error) {
	rows, err := f.conn.QueryContext(ctx,
		fmt.Sprintf("SELECT %s, json_group_array(rowid) FROM %s GROUP BY 1", column, t.Name))
	if err != nil {
		return nil, err
	}
	groups := map[string]string{}
	return groups, Each(rows, New("", Optional(Text, "value", "rowids")), func(row Row) error {
		groups[row.Text("value")] = row.Text("rowids")
		return nil
	})
}

// Close releases the prepared statements.
func (f *Finder) Close() {
	for _, l := range f.lookups {
		if l.statement != nil {
			_ = l.statement.Close()
		}
	}
	clear(f.lookups)
}
