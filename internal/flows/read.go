package flows

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// ReadRegistry reads both tables. Give it a transaction if others may write meanwhile.
func ReadRegistry(ctx context.Context, db sqlite.Querier) (*Registry, error) {
	flows, flowDamage, err := ReadFlows(ctx, db, "true")
	if err != nil {
		return nil, err
	}
	tasks, taskDamage, err := ReadTasks(ctx, db, "true")
	if err != nil {
		return nil, err
	}
	return newRegistry(flows, tasks, append(flowDamage, taskDamage...)), nil
}

// ReadRegistryFile reads the shared database of a state directory, in one transaction.
// For one that is absent, the error matches [io/fs.ErrNotExist].
func ReadRegistryFile(ctx context.Context, state statedir.State) (registry *Registry, err error) {
	path := state.Path(statedir.SharedDB)
	db, err := sqlite.OpenToRead(ctx, path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = sqlite.Reading.Run(ctx, db, path, func(ctx context.Context, conn *sql.Conn) error {
		registry, err = ReadRegistry(ctx, conn)
		return err
	})
	return registry, err
}

// scan reads what it can of each row. As in OpenClaw, a value that it cannot read leaves its field empty.
// The finish function gives the damage of a record that is to be left out, else nil.
func scan[T any](
	ctx context.Context, db sqlite.Querier, rows sqlite.Mapper, where string, args []any,
	finish func(*T, sqlite.Row) *Damage,
) (records []T, damage []Damage, err error) {
	reader := sqlite.NewReader(db)
	count, err := reader.Count(ctx, rows.Table, "WHERE "+where, args...)
	if err != nil {
		return nil, nil, fmt.Errorf("read %s: %w", rows.Name, err)
	}
	records = slices.Grow(records, count) // records are large, and growing would copy each several times
	err = reader.Scan(ctx, rows.Table, "WHERE "+where, func(row sqlite.Row) error {
		for i, value := range row.Values {
			if blob, isBlob := value.([]byte); isBlob {
				row.Values[i] = string(blob)
			}
		}
		var empty T
		last := len(records)
		records = append(records, empty)
		_ = rows.Read(row, &records[last])
		if found := finish(&records[last], row); found != nil {
			records, damage = records[:last], append(damage, *found)
		}
		return nil
	}, args...)
	if err != nil {
		err = fmt.Errorf("read %s: %w", rows.Name, err)
	}
	return records, damage, err
}

// ReadFlows gives the flows that match an SQL condition, newest first.
// Rows that OpenClaw could not load come back as damage instead. An absent table is empty.
func ReadFlows(ctx context.Context, db sqlite.Querier, where string, args ...any) ([]Flow, []Damage, error) {
	flows, damage, err := scan(ctx, db, FlowRows, where, args, func(f *Flow, row sqlite.Row) *Damage {
		f.normalize(row.Text("shape"))
		return f.damage()
	})
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), strings.Compare(a.FlowID, b.FlowID))
	})
	return flows, damage, err
}

func (f *Flow) normalize(shape string) {
	if f.SyncMode == "" {
		f.SyncMode = Managed
		if shape == "single_task" {
			f.SyncMode = Mirrored
		}
	}
	if f.SyncMode == Managed {
		f.ControllerID = cmp.Or(strings.TrimSpace(f.ControllerID), "core/legacy-restored")
	}
	for _, text := range []*string{&f.OwnerKey, &f.CurrentStep, &f.BlockedTaskID, &f.BlockedSummary} {
		*text = strings.TrimSpace(*text)
	}
	f.RequesterOrigin = normalOrigin(f.RequesterOrigin)
	f.Revision = max(0, f.Revision)
}

// ReadTasks is [ReadFlows] for tasks.
func ReadTasks(ctx context.Context, db sqlite.Querier, where string, args ...any) ([]Task, []Damage, error) {
	tasks, damage, err := scan(ctx, db, newestTaskRows, where, args, func(t *Task, _ sqlite.Row) *Damage {
		t.normalize()
		return t.damage()
	})
	slices.SortFunc(tasks, func(a, b Task) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), strings.Compare(b.TaskID, a.TaskID))
	})
	return tasks, damage, err
}

func (t *Task) normalize() {
	t.RequesterSessionKey = cmp.Or(strings.TrimSpace(t.RequesterSessionKey), t.OwnerKey)
	if t.ScopeKind == "system" {
		t.RequesterSessionKey = ""
	}
	if o := t.ExecutionOwner; o != nil &&
		(strings.TrimSpace(o.Host) == "" || o.PID <= 0 || timeOr(o.StartIdentity, -1) < 0) {
		t.ExecutionOwner = nil
	}
	t.orderTimes()
}
