package board

import (
	"reflect"

	"github.com/remit/remit/internal/sqlite"
)

// records is a table whose rows belong to no card. Its first column is the key, id.
type records[T any] struct {
	sqlite.Mapper
	noun string
}

func recordsOf[T any](table *sqlite.Table, noun string) records[T] {
	return records[T]{sqlite.Map(table, reflect.TypeFor[T]()), noun}
}

// load reads the ignored columns as NULL.
func (r records[T]) load(tx *Tx, ignored []string, where string, args ...any) (items []T, damaged []Damage, err error) {
	err = tx.reader.Scan(tx.ctx, r.Table, "WHERE "+where, func(row sqlite.Row) error {
		for _, column := range ignored {
			row.Values[r.Index(column)] = nil
		}
		var item T
		if err := r.Read(row, &item); err != nil {
			damaged = append(damaged, Damage{Problem: r.noun + " " + row.Text("id") + ", " + err.Error()})
		} else {
			items = append(items, item)
		}
		return nil
	}, args...)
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

func (r records[T]) save(tx *Tx, item *T) error {
	row, err := r.Row(item)
	if err != nil {
		return err
	}
	_, err = tx.exec(r.UpsertSQL("id"), row.Values...)
	return err
}

func (r records[T]) remove(tx *Tx, id string) (Deletion, error) {
	removed, err := tx.exec("DELETE FROM "+r.Name+" WHERE id = ?", id)
	return Deletion{Deleted: removed > 0}, err
}
