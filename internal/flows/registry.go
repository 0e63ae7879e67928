package flows

import (
	"slices"
	"strings"
)

// Registry is every flow and task at one moment, newest first. The zero value is empty.
type Registry struct {
	Flows  []Flow
	Tasks  []Task
	Damage []Damage

	children   map[string][]*Task
	unreadable map[string][]string // the ids of a flow's damaged tasks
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

// tasksOf gives a flow's tasks, newest first.
func (r *Registry) tasksOf(flowID string) []Task {
	children := r.children[flowID]
	tasks := make([]Task, len(children))
	for i, task := range children {
		tasks[i] = *task
	}
	return tasks
}

// hasPending reports whether a flow has a pending child. A damaged one counts, since it may be.
func (r *Registry) hasPending(flowID string) bool {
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
	lookup = strings.TrimSpace(lookup)
	if lookup == "" {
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
	return firstMatch(r.Tasks, func(t Task) bool {
		return is(t.RequesterSessionKey) || is(t.OwnerKey) || is(t.ChildSessionKey)
	})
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
