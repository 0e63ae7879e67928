package flows

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw"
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
func ReadRegistryFile(ctx context.Context, state openclaw.State) (*Registry, error) {
	db, err := sqlite.OpenToRead(ctx, state.Path(openclaw.SharedDB))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	return ReadRegistry(ctx, tx)
}

// scan reads what it can of each row. As in OpenClaw, a value that it cannot read leaves its field empty.
func scan[T any](
	ctx context.Context, db sqlite.Querier, rows sqlite.Mapper, where string, args []any, visit func(T, sqlite.Row),
) error {
	err := sqlite.Scan(ctx, db, rows.Table, "WHERE "+where, func(row sqlite.Row) error {
		for i, value := range row.Values {
			if blob, isBlob := value.([]byte); isBlob {
				row.Values[i] = string(blob)
			}
		}
		var record T
		_ = rows.Read(row, &record)
		visit(record, row)
		return nil
	}, args...)
	if err != nil {
		return fmt.Errorf("read %s: %w", rows.Name, err)
	}
	return nil
}

// ReadFlows gives the flows that match an SQL condition, newest first.
// Rows that OpenClaw could not load come back as damage instead. An absent table is empty.
func ReadFlows(
	ctx context.Context, db sqlite.Querier, where string, args ...any,
) (flows []Flow, damage []Damage, err error) {
	known := KnownValues["flow_runs"]
	err = scan(ctx, db, FlowRows, where, args, func(f Flow, row sqlite.Row) {
		f.normalize(row.Text("shape"))
		broken, found := firstBroken(
			rule{"sync_mode", f.SyncMode, []string{Managed, Mirrored}},
			rule{"status", f.Status, known["status"]},
			rule{"notify_policy", f.NotifyPolicy, known["notify_policy"]})
		if f.OwnerKey == "" {
			broken, found = rule{column: "owner_key"}, true
		}
		if found {
			damage = append(damage, Damage{Table: "flow_runs", ID: f.FlowID, Column: broken.column, Value: broken.value})
		} else {
			flows = append(flows, f)
		}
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
func ReadTasks(
	ctx context.Context, db sqlite.Querier, where string, args ...any,
) (tasks []Task, damage []Damage, err error) {
	known := KnownValues["task_runs"]
	err = scan(ctx, db, newestTaskRows, where, args, func(t Task, _ sqlite.Row) {
		t.normalize()
		broken, found := firstBroken(
			rule{"runtime", t.Runtime, known["runtime"]},
			rule{"scope_kind", t.ScopeKind, []string{"session", "system"}},
			rule{"status", t.Status, known["status"]},
			rule{"delivery_status", t.DeliveryStatus, known["delivery_status"]},
			rule{"notify_policy", t.NotifyPolicy, known["notify_policy"]},
			rule{"terminal_outcome", cmp.Or(t.TerminalOutcome, Succeeded), known["terminal_outcome"]})
		if found {
			damage = append(damage, Damage{"task_runs", t.TaskID, broken.column, broken.value, t.ParentFlowID})
		} else {
			tasks = append(tasks, t)
		}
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
