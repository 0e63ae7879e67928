package migrate

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

func (r *run) moveRegistries(ctx context.Context) error {
	if len(r.registries()) == 0 {
		return nil
	}
	to, err := r.openTarget(ctx, r.shared, func(conn *sql.Conn) error { return flows.EnsureSchema(ctx, conn) })
	if err != nil {
		return err
	}
	defer to.Close()
	for _, from := range r.registries() {
		for _, base := range from.tables {
			into, err := withLaterColumns(ctx, r.shared.conn, base)
			if err != nil {
				return err
			}
			place := func(ctx context.Context, rec record) (outcome, error) {
				// OpenClaw 2026.6.1 imported rows without the later rules.
				return to.placeRow(ctx, rec.rows[0], func(stored sqlite.Row) sqlite.Row {
					row, _ := fieldsOf(stored).row(into)
					return row
				})
			}
			if base == flows.DeliveryTable {
				place = r.withTask(to, place)
			}
			err = r.stream(ctx, base.Name, to, place, func(ctx context.Context, emit func(record) error) error {
				return readRegistry(ctx, from, into, emit)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// withLaterColumns adds the columns of later schemas to a table, where the shared database has them.
func withLaterColumns(ctx context.Context, shared *sql.Conn, base *sqlite.Table) (*sqlite.Table, error) {
	if shared == nil || base != flows.TasksTable {
		return base, nil
	}
	present, err := sqlite.Columns(ctx, shared, base.Name)
	later := sqlite.New("", sqlite.Optional(sqlite.Text, "requesterAgentId"), sqlite.Optional(sqlite.JSON, "detail"))
	return sqlite.New(base.Name, base.Columns, later.Only(present).Columns), err
}

// withTask makes a delivery state share the fate of its task.
func (r *run) withTask(to *target, place placer) placer {
	heldTasks := map[string]bool{}
	for _, held := range r.result.Held {
		if held.Source == flows.TasksTable.Name {
			heldTasks[held.Key] = true
		}
	}
	return func(ctx context.Context, rec record) (outcome, error) {
		found, err := to.has(ctx, flows.TasksTable, rec.key, "")
		switch {
		case err != nil:
			return undecided, err
		case found:
			return place(ctx, rec)
		case heldTasks[rec.key]:
			return undecided, &flaw{"orphan", "its task is held"}
		}
		return orphaned, nil
	}
}

func readRegistry(ctx context.Context, from *database, into *sqlite.Table, emit func(record) error) error {
	names, err := sqlite.Columns(ctx, from.conn, into.Name)
	if len(names) == 0 {
		return err
	}
	// Every column is read, known or not, so that a held row is kept whole.
	rows, err := from.conn.QueryContext(ctx, "SELECT * FROM "+into.Name+" ORDER BY rowid")
	if err != nil {
		return fmt.Errorf("%s: %w", from.name, err)
	}
	defer rows.Close()
	values, pointers := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		legacy := fields{}
		for i, name := range names {
			legacy.set(name, values[i])
		}
		rec := record{source: into.Name, key: legacy.text(into.Columns[0].Name), file: from.name, lost: legacy.reconciling()}
		rec.original, err = json.Marshal(legacy, json.Deterministic(true), lenient)
		if err != nil {
			return err
		}
		row, why := legacy.row(into)
		rec.rows, rec.flaw = []sqlite.Row{row}, why
		if err := emit(rec); err != nil {
			return err
		}
	}
	return rows.Err()
}
