package backup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/sqlite"
)

// Work is a record that was added, changed or deleted after a backup's run.
type Work struct{ Kind, ID, Title, Change string }

// workTable says in SQL what a record is called and when it was last written.
type workTable struct{ kind, name, source, id, title, written string }

var workTables = []workTable{
	{"card", "workboard_cards", board.LegacyCards, "id", "title", "updated_at"},
	{"board", "workboard_boards", board.LegacyBoards, "id", "name", "updated_at"},
	{"subscription", "workboard_notification_subscriptions", board.LegacySubscriptions, "id", "target", "updated_at"},
	{"flow", "flow_runs", "flow_runs", "flow_id", "goal", "updated_at"},
	{
		"task", "task_runs", "task_runs", "task_id", "label",
		"max(created_at, coalesce(last_event_at, 0), coalesce(ended_at, 0))",
	},
	{"entry", entriesTable, "", "entry_key", "namespace", "created_at"},
}

// NewerWork lists what the steps would undo beside the backup's own run.
func (b Backup) NewerWork(ctx context.Context, steps []Step) ([]Work, error) {
	known, err := b.knownRecords(ctx)
	if err != nil {
		return nil, err
	}
	var all []Work
	for _, step := range steps {
		for _, t := range workTables {
			if step.conn == nil || !slices.Contains(rewound(step.Tables), t.name) {
				continue
			}
			err := b.withCopy(ctx, step.conn, step.File, func() error {
				work, err := b.newerIn(ctx, step.conn, t, known)
				all = append(all, work...)
				return err
			})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", step.Path, err)
			}
		}
	}
	return all, nil
}

// knownRecords gives the source/key of every record that the run can have added to a target.
func (b Backup) knownRecords(ctx context.Context) (map[string]bool, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	known := map[string]bool{}
	for _, file := range b.Files {
		err = errors.Join(err, b.withCopy(ctx, conn, file, func() error {
			for name, key := range map[string]string{
				entriesTable: "namespace || '/' || entry_key", "remit_held_v1": "source || '/' || record_key",
				"flow_runs": "'flow_runs/' || flow_id", "task_runs": "'task_runs/' || task_id",
			} {
				var keys []string
				columns, err := sqlite.Columns(ctx, conn, name)
				if len(columns) > 0 {
					keys, err = sqlite.Texts(ctx, conn, "SELECT "+key+" FROM "+name)
				}
				if err != nil {
					return err
				}
				for _, key := range keys {
					known[key] = true
				}
			}
			return nil
		}))
	}
	return known, err
}

func (b Backup) newerIn(ctx context.Context, conn *sql.Conn, t workTable, known map[string]bool) ([]Work, error) {
	p, err := pairOf(ctx, conn, t.name)
	if err != nil || !p.now {
		return nil, err
	}
	existed, unchanged, deleted := "false", "false", ""
	if p.then {
		existed = fmt.Sprintf("%s IN (SELECT %[1]s FROM old.%s)", t.id, t.name)
		unchanged = fmt.Sprintf("EXISTS (SELECT 1 FROM old.%s AS o WHERE %s)", t.name, p.same)
	}
	if p.then && t.name != entriesTable { // entries are deleted by the run itself
		deleted = fmt.Sprintf(" UNION ALL SELECT %s, %s, 'deleted', false FROM old.%s WHERE %[1]s NOT IN (SELECT "+
			"%[1]s FROM main.%[3]s)",
			t.id, t.title, t.name)
	}
	query := fmt.Sprintf("SELECT %s, %s, iif(%s, 'changed', 'added'), coalesce(%s > ?, false) "+
		"FROM main.%s AS n WHERE %s AND NOT %s%s ORDER BY 1",
		t.id, t.title, existed, t.written, t.name, p.scope, unchanged, deleted)
	rows, err := conn.QueryContext(ctx, query, b.CreatedAt.UnixMilli())
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []Work
	for rows.Next() {
		var id, title sql.NullString
		var change string
		var later bool
		if err := rows.Scan(&id, &title, &change, &later); err != nil {
			return nil, err
		}
		// A migration only adds the records of its sources. Other runs change rows, but not their times.
		switch fromRun := known[t.source+"/"+id.String]; {
		case change == "added" && fromRun && later:
			change = "changed"
		case change == "added" && (fromRun || !later && b.Action == Restore && t.name == entriesTable),
			change == "changed" && !later && b.Action != "fix",
			change == "deleted" && b.Action == Restore:
			continue
		}
		all = append(all, Work{t.kind, id.String, title.String, change})
	}
	return all, rows.Err()
}
