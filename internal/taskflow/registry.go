package taskflow

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/internal/openclaw"
)

// Registry is every flow and task at one moment, newest first. The zero value is empty.
type Registry struct {
	Flows  []Flow
	Tasks  []Task
	Damage []Damage

	children   map[string][]*Task
	unreadable map[string][]string // the ids of a flow's damaged tasks
}

// ReadRegistry reads both tables. Give it a transaction if others may write meanwhile.
func ReadRegistry(ctx context.Context, db openclaw.Querier) (*Registry, error) {
	flows, flowDamage, err := ReadFlows(ctx, db, "")
	if err != nil {
		return nil, err
	}
	tasks, taskDamage, err := ReadTasks(ctx, db, "")
	if err != nil {
		return nil, err
	}
	return newRegistry(flows, tasks, append(flowDamage, taskDamage...)), nil
}

// Reader is [ReadRegistry] or [ReadSuspects].
type Reader func(context.Context, openclaw.Querier) (*Registry, error)

// InState reads the shared database of a state directory, in one transaction.
// For one that is absent, the error matches [io/fs.ErrNotExist].
func (read Reader) InState(ctx context.Context, state openclaw.State) (*Registry, error) {
	db, err := openclaw.ReadDB(ctx, state.Path(openclaw.SharedDB))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	return read(ctx, tx)
}

func newRegistry(flows []Flow, tasks []Task, damage []Damage) *Registry {
	r := &Registry{flows, tasks, damage, make(map[string][]*Task, len(flows)), map[string][]string{}}
	for i := range tasks {
		if flow := strings.TrimSpace(tasks[i].ParentFlowID); flow != "" {
			r.children[flow] = append(r.children[flow], &tasks[i])
		}
	}
	for _, row := range damage {
		if flow := strings.TrimSpace(row.FlowID); flow != "" {
			r.unreadable[flow] = append(r.unreadable[flow], row.ID)
		}
	}
	return r
}

// TasksOf gives a flow's tasks, newest first.
func (r *Registry) TasksOf(flowID string) []Task {
	tasks := make([]Task, len(r.children[flowID]))
	for i, task := range r.children[flowID] {
		tasks[i] = *task
	}
	return tasks
}

// HasPending reports whether a flow has a pending child. A damaged one counts, since it may be.
func (r *Registry) HasPending(flowID string) bool {
	return len(r.unreadable[flowID]) > 0 || slices.ContainsFunc(r.children[flowID], (*Task).Pending)
}

// MissesTask reports whether a flow that has not ended is blocked on a task that it does not have.
func (r *Registry) MissesTask(f Flow) bool {
	return f.EndedAt == nil && f.BlockedTaskID != "" && !slices.Contains(r.unreadable[f.FlowID], f.BlockedTaskID) &&
		!slices.ContainsFunc(r.children[f.FlowID], func(t *Task) bool { return t.TaskID == f.BlockedTaskID })
}

// FindFlow takes a flow's id, or an owner key for that owner's newest open flow, else its newest.
func (r *Registry) FindFlow(lookup string) (Flow, bool) {
	lookup = strings.TrimSpace(lookup)
	return firstMatch(r.Flows,
		func(f Flow) bool { return f.FlowID == lookup },
		func(f Flow) bool { return f.OwnerKey == lookup && !f.Terminal() },
		func(f Flow) bool { return f.OwnerKey == lookup })
}

// FindTask takes a task's id, a run id for the run's oldest task, or a session key for its newest.
// Among the tasks of a run, one from the command line comes last.
func (r *Registry) FindTask(lookup string) (Task, bool) {
	if lookup = strings.TrimSpace(lookup); lookup == "" {
		return Task{}, false
	}
	is := func(key string) bool { return strings.TrimSpace(key) == lookup }
	oldestFirst := slices.Clone(r.Tasks)
	slices.Reverse(oldestFirst)
	if task, found := firstMatch(oldestFirst,
		func(t Task) bool { return t.TaskID == lookup },
		func(t Task) bool { return is(t.RunID) && t.Runtime != "cli" },
		func(t Task) bool { return is(t.RunID) }); found {
		return task, true
	}
	return firstMatch(r.Tasks, func(t Task) bool { return is(t.RequesterSessionKey) || is(t.OwnerKey) || is(t.ChildSessionKey) })
}

// firstMatch tries each test on all records before the next test.
func firstMatch[T any](records []T, tests ...func(T) bool) (match T, found bool) {
	for _, test := range tests {
		if at := slices.IndexFunc(records, test); at >= 0 {
			return records[at], true
		}
	}
	return match, false
}

// ReadRegistryFile is [ReadRegistry] on a state directory; see [Reader.InState]. It reads the two
// tables side by side, and again in one transaction if someone wrote meanwhile.
func ReadRegistryFile(ctx context.Context, state openclaw.State) (*Registry, error) {
	path := state.Path(openclaw.SharedDB)
	first, err := openclaw.ReadDB(ctx, path)
	if err != nil {
		return nil, err
	}
	defer first.Close()
	var before, after int64
	if err := first.QueryRowContext(ctx, "PRAGMA data_version").Scan(&before); err != nil {
		return nil, err
	}
	var (
		group                  errgroup.Group
		flows                  []Flow
		tasks                  []Task
		flowDamage, taskDamage []Damage
	)
	group.Go(func() (err error) {
		tasks, taskDamage, err = ReadTasks(ctx, first, "")
		return err
	})
	group.Go(func() error {
		second, err := openclaw.ReadDB(ctx, path)
		if err != nil {
			return err
		}
		defer second.Close()
		flows, flowDamage, err = ReadFlows(ctx, second, "")
		return err
	})
	if err := cmp.Or(group.Wait(), first.QueryRowContext(ctx, "PRAGMA data_version").Scan(&after)); err != nil {
		return nil, err
	}
	if after != before {
		return Reader(ReadRegistry).InState(ctx, state)
	}
	return newRegistry(flows, tasks, append(flowDamage, taskDamage...)), nil
}
