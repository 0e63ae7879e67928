package migrate

import (
	"context"
	"database/sql"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/remit/remit/internal/sqlite"
)

// target is the database that records move into. In a plan it drops the writes and remembers
// only a hash of each new key, which is all that later decisions need.
type target struct {
	*sqlite.Finder
	conn    *sql.Conn      // nil in a plan
	writer  *sqlite.Writer // nil in a plan
	canHold bool

	seed    maphash.Seed
	planned map[uint64]uint64 // from a row's table and id to its first column
}

// openTarget starts a database's transaction and completes its schema, unless this is a plan.
func (r *run) openTarget(ctx context.Context, d *database, ensure func(*sql.Conn) error) (*target, error) {
	if r.dry {
		return &target{Finder: sqlite.NewFinder(d.conn), seed: maphash.MakeSeed(), planned: map[uint64]uint64{}}, nil
	}
	if err := d.begin(ctx, r.cacheBytes()); err != nil {
		return nil, err
	}
	return &target{Finder: sqlite.NewFinder(d.conn), conn: d.conn, writer: d.writer}, ensure(d.conn)
}

// cacheBytes is room for the indexes of the new rows' ids, which are written in no order. Other pages are written once.
func (r *run) cacheBytes() int64 {
	const least, most = 2 << 20, 12 << 20
	var sources int64
	for _, d := range slices.Concat(r.entrySources(), r.registries()) {
		sources += size(d.path)
	}
	return min(max(sources/5, least), most)
}

// insert adds a row, or reports false if its id is taken.
func (t *target) insert(ctx context.Context, row sqlite.Row) (bool, error) {
	if t.writer != nil {
		return t.writer.Insert(ctx, row)
	}
	if row.Table.Index("id") < 0 && row.Table.Index("card_id") == 0 {
		return true, nil // keyed by its card, which is new
	}
	at := idColumn(row.Table)
	id, _ := row.Values[at].(string)
	if taken, err := t.has(ctx, row.Table, id, ""); taken || err != nil {
		return false, err
	}
	first, _ := row.Values[0].(string)
	t.planned[t.hash(row.Table, id)] = t.hash(row.Table, first)
	return true, nil
}

// has reports whether a row with the id is there, or would be by now.
// Given a parent, the row must also belong to it.
func (t *target) has(ctx context.Context, in *sqlite.Table, id, parent string) (bool, error) {
	if first, ok := t.planned[t.hash(in, id)]; ok {
		return parent == "" || first == t.hash(in, parent), nil
	}
	rows, err := t.Find(ctx, in, in.Columns[idColumn(in)].Name, id)
	return len(rows) > 0 && (parent == "" || rows[0].Values[0] == parent), err
}

func (t *target) hash(in *sqlite.Table, text string) uint64 {
	if t.planned == nil {
		return 0
	}
	return maphash.Comparable(t.seed, [2]string{in.Name, text})
}

func idColumn(t *sqlite.Table) int { return max(t.Index("id"), 0) }

// placeRow places a record of one row. If restate is given, the stored row passes through it
// before the comparison.
func (t *target) placeRow(ctx context.Context, row sqlite.Row, restate func(sqlite.Row) sqlite.Row) (outcome, error) {
	if added, err := t.insert(ctx, row); added || err != nil {
		return migrated, err
	}
	key := row.Table.Columns[0].Name
	stored, err := t.Find(ctx, row.Table, key, row.Text(key))
	if err != nil {
		return undecided, err
	}
	if len(stored) == 0 {
		return undecided, conflict("it collides with another row of %s", row.Table.Name)
	}
	if restate != nil {
		stored[0] = restate(stored[0])
	}
	return verdict(sqlite.Differing(row, stored[0]))
}

func verdict(differing []string) (outcome, error) {
	if len(differing) > 0 {
		return undecided, conflict("the copy in use differs in %s, and is kept", strings.Join(differing, ", "))
	}
	return present, nil
}
