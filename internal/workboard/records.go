package workboard

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw"
)

// records is a table whose rows belong to no card. Its first column is the key, id.
type records[T any] struct {
	table, noun, columns string
	cells                func(*T) []any
}

// load reads the ignored columns, and those that an older board lacks, as NULL.
func (r records[T]) load(tx *Tx, ignored []string, where string, args ...any) (items []T, damaged []Damage, err error) {
	present, err := openclaw.Columns(tx.ctx, tx.conn, r.table)
	if err != nil || len(present) == 0 {
		return nil, nil, err
	}
	columns := strings.Fields(r.columns)
	for i, column := range columns {
		if !slices.Contains(present, column) || slices.Contains(ignored, column) {
			columns[i] = "NULL"
		}
	}
	err = tx.each(fmt.Sprintf("SELECT id, %s FROM %s WHERE %s", strings.Join(columns, ", "), r.table, where), args, func(rows *sql.Rows) error {
		var item T
		var id string
		if err := rows.Scan(append([]any{optional(&id)}, r.cells(&item)...)...); err != nil {
			damaged = append(damaged, Damage{Problem: r.noun + " " + id + ", " + problem(err)})
		} else {
			items = append(items, item)
		}
		return nil
	})
	return items, damaged, err
}

// list leaves a damaged row out, and adds it to [Tx.Damaged].
func (r records[T]) list(tx *Tx, where string, args ...any) ([]T, error) {
	items, damaged, err := r.load(tx, nil, where, args...)
	tx.report(damaged...)
	return items, err
}

// find gives nil for an id that no row has, and a [Damage] for a row that cannot be read.
func (r records[T]) find(tx *Tx, id string, ignored ...string) (*T, error) {
	items, damaged, err := r.load(tx, ignored, "id = ?", id)
	if len(damaged) > 0 {
		return nil, damaged[0]
	}
	if len(items) == 0 {
		return nil, err
	}
	return &items[0], err
}

// save changes a row in place, so that columns which remit does not know keep their values.
func (r records[T]) save(tx *Tx, item *T) error {
	columns := strings.Fields(r.columns)
	_, err := tx.exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s) ON CONFLICT (id) DO UPDATE SET (%[2]s) = (excluded.%[4]s)",
		r.table, strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1), strings.Join(columns, ", excluded.")), r.cells(item)...)
	return err
}

func (r records[T]) remove(tx *Tx, id string) (Deletion, error) {
	removed, err := tx.exec("DELETE FROM "+r.table+" WHERE id = ?", id)
	return Deletion{Deleted: removed > 0}, err
}
