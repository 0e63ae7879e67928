package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
)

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
