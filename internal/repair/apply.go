package repair

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

// Receipt says what [Apply] changed. There is a backup if a database was changed.
type Receipt struct {
	Backup string
	Mended []Damage
}

// job is the work on one database.
type job struct {
	name   string
	conn   *sql.Conn
	schema schema
	kinds  []Kind
	tables []string // that the work may change; none if there is no damage
}

// Apply mends the damage with these codes, after a backup, in one transaction for each database.
func Apply(ctx context.Context, state statedir.State, codes []string) (receipt Receipt, err error) {
	session, err := exclusive.Begin(ctx, state)
	if err != nil {
		return receipt, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	var jobs []job
	var copies []backup.Database
	for _, name := range []string{boardDB, shared} {
		j, err := plan(ctx, session, name, codes)
		if err != nil {
			return receipt, fmt.Errorf("%s: %w", name, err)
		}
		if len(j.tables) > 0 {
			jobs = append(jobs, j)
			copies = append(copies, backup.Database{Path: name, Tables: j.tables, Conn: j.conn})
		}
	}
	// A change of modes has nothing to copy, but its backup keeps a restore from undoing the run before it.
	if len(jobs) > 0 || slices.Contains(codes, exposedCode) && Exposed(state).Rows.Count > 0 {
		receipt.Backup, err = backup.Take(ctx, state, "repair", time.Now(), copies)
		if err != nil {
			return receipt, err
		}
	}
	for _, j := range jobs {
		mended, err := j.run(ctx)
		if err != nil {
			return receipt, fmt.Errorf("%s is left as it was: %w", j.name, err)
		}
		receipt.Mended = append(receipt.Mended, mended...)
	}
	if slices.Contains(codes, exposedCode) {
		closed, err := closeExposed(state)
		if closed.Rows.Count > 0 {
			receipt.Mended = append(receipt.Mended, closed)
		}
		return receipt, err
	}
	return receipt, nil
}

func plan(ctx context.Context, session *exclusive.Session, name string, codes []string) (j job, err error) {
	j.name = name
	j.kinds = slices.DeleteFunc(slices.Clone(Kinds), func(k Kind) bool {
		return k.Database != name || !slices.Contains(codes, k.Code)
	})
	if len(j.kinds) == 0 {
		return j, nil
	}
	j.conn, err = session.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	} else if err != nil {
		return j, err
	}
	j.schema, err = readSchema(ctx, j.conn, name)
	if err != nil {
		return j, err
	}
	for _, kind := range j.kinds {
		if len(j.tables) > 0 {
			// An earlier repair may uncover work for this one, in any of its tables.
			for _, rules := range j.schema.rulesOf(kind) {
				j.tables = append(j.tables, rules[0].table)
			}
			continue
		}
		damage, err := j.schema.find(ctx, j.conn, kind)
		if err != nil {
			return j, err
		}
		j.tables = damage.tables
	}
	if slices.ContainsFunc(j.tables, isCardPart) {
		j.tables = append(j.tables, cards)
	}
	slices.Sort(j.tables)
	j.tables = slices.Compact(j.tables)
	return j, nil
}

func (j job) run(ctx context.Context) ([]Damage, error) {
	// A card's id and those of its parts are mended one table after another.
	if _, err := j.conn.ExecContext(ctx, "PRAGMA foreign_keys = OFF"); err != nil {
		return nil, err
	}
	tx, err := j.conn.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	var mended []Damage
	for _, kind := range j.kinds {
		damage, err := j.schema.find(ctx, tx, kind)
		if err != nil {
			return nil, err
		}
		if damage.Rows.Count == 0 {
			continue
		}
		for _, rules := range j.schema.rulesOf(kind) {
			if err := j.schema.mend(ctx, tx, rules); err != nil {
				return nil, fmt.Errorf("repair %s in %s: %w", kind.Code, rules[0].table, err)
			}
		}
		mended = append(mended, damage)
	}
	for _, kind := range j.kinds {
		if left, err := j.schema.find(ctx, tx, kind); err != nil {
			return nil, err
		} else if left.Rows.Count > 0 {
			return nil, fmt.Errorf("%s was still there when read back: %s", kind.Code, left.Rows)
		}
	}
	return mended, tx.Commit()
}

// mend applies one table's rules. It marks the cards or flows as changed, so that a client which
// holds an older copy cannot write the damage back.
func (s schema) mend(ctx context.Context, tx *sql.Tx, rules []rule) error {
	name := rules[0].table
	var changed string // a JSON array of rowids, taken now: a mended row no longer matches
	owner := cards
	mark := fmt.Sprintf("updated_at = max(%d, min(CAST(coalesce(updated_at, 0) AS INTEGER), 9007199254740990) + 1)", s.now)
	which := anyOf(rules)
	switch {
	case name == flowRuns:
		owner, mark = flowRuns, "revision = CAST(revision AS INTEGER) + 1"
	case isCardPart(name):
		which = fmt.Sprintf("id IN (SELECT CAST(card_id AS TEXT) FROM %s WHERE %s)", name, which)
	case name != cards:
		owner = ""
	}
	if owner != "" {
		query := fmt.Sprintf("SELECT json_group_array(rowid) FROM %s WHERE %s", owner, which)
		if err := tx.QueryRowContext(ctx, query).Scan(&changed); err != nil {
			return err
		}
	}
	for _, r := range rules {
		statement := fmt.Sprintf("UPDATE %s SET %s = %s WHERE %s", name, r.column, r.value, r.where)
		if r.column == "" {
			statement = fmt.Sprintf("DELETE FROM %s WHERE %s", name, r.where)
			if err := board.KeepRows(ctx, tx, s.table(name), r.where); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if owner == "" {
		return nil
	}
	_, err := tx.ExecContext(
		ctx, fmt.Sprintf("UPDATE %s SET %s WHERE rowid IN (SELECT value FROM json_each(?))", owner, mark), changed,
	)
	return err
}
