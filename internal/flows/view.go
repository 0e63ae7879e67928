package flows

import "sync"

// FlowView is a flow with its tasks, redacted, as flow list and flow show give it.
type FlowView struct {
	Flow
	Tasks       []Task      `json:"tasks"`
	TaskSummary TaskSummary `json:"taskSummary"`
}

// View gives a flow as it is shown.
func (r *Registry) View(f Flow) FlowView {
	tasks := r.tasksOf(f.FlowID)
	view := FlowView{f.Redacted(tasks...), tasks, Summarize(tasks)}
	for i, task := range tasks {
		tasks[i] = task.Redacted()
	}
	return view
}

// FlowList is the answer of flow list.
type FlowList struct {
	Count  int        `json:"count"`
	Status *string    `json:"status"`
	Flows  []FlowView `json:"flows"`
}

// viewsAtOnce is how many flows one goroutine copies and redacts.
const viewsAtOnce = 512

// ListFlows gives the flows with a status, or all for "".
func (r *Registry) ListFlows(status string) FlowList {
	var chosen []*Flow
	for i := range r.Flows {
		if status == "" || r.Flows[i].Status == status {
			chosen = append(chosen, &r.Flows[i])
		}
	}
	views := make([]FlowView, len(chosen))
	var group sync.WaitGroup
	for start := 0; start < len(chosen); start += viewsAtOnce {
		group.Go(func() {
			for i := start; i < min(start+viewsAtOnce, len(chosen)); i++ {
				views[i] = r.View(*chosen[i])
			}
		})
	}
	group.Wait()
	return FlowList{len(views), unlessZero(status), views}
}

// TaskList is the answer of tasks list.
type TaskList struct {
	Count   int     `json:"count"`
	Runtime *string `json:"runtime"`
	Status  *string `json:"status"`
	Tasks   []Task  `json:"tasks"`
}

// ListTasks gives the tasks with a runtime and a status, where "" is any.
// The status may be [Blocked], for tasks that succeeded with that outcome.
func (r *Registry) ListTasks(runtime, status string) TaskList {
	tasks := []Task{}
	for _, t := range r.Tasks {
		if (runtime == "" || t.Runtime == runtime) && (status == "" || t.Status == status || t.ShownStatus() == status) {
			tasks = append(tasks, t.Redacted())
		}
	}
	return TaskList{len(tasks), unlessZero(runtime), unlessZero(status), tasks}
}

// ShownStatus is the status, or [Blocked] for a task that succeeded with that outcome.
func (t Task) ShownStatus() string {
	if t.Status == Succeeded && t.TerminalOutcome == Blocked {
		return Blocked
	}
	return t.Status
}

// unlessZero makes a filter that was not given show as null.
func unlessZero[T comparable](filter T) *T {
	var none T
	if filter == none {
		return nil
	}
	return &filter
}

// TaskSummary counts tasks. Its counts are fields, not maps, because a list has one for each flow.
type TaskSummary struct {
	Total    int `json:"total"`
	Active   int `json:"active"`
	Terminal int `json:"terminal"`
	Failures int `json:"failures"`
	ByStatus struct {
		Queued    int `json:"queued"`
		Running   int `json:"running"`
		Succeeded int `json:"succeeded"`
		Failed    int `json:"failed"`
		TimedOut  int `json:"timed_out"`
		Cancelled int `json:"cancelled"`
		Lost      int `json:"lost"`
	} `json:"byStatus"`
	ByRuntime struct {
		Subagent int `json:"subagent"`
		ACP      int `json:"acp"`
		CLI      int `json:"cli"`
		Cron     int `json:"cron"`
	} `json:"byRuntime"`
}

// Summarize counts tasks by status and runtime.
func Summarize(tasks []Task) TaskSummary {
	s := TaskSummary{Total: len(tasks)}
	for i := range tasks {
		s.countStatus(tasks[i].Status)
		s.countRuntime(tasks[i].Runtime)
	}
	s.Active = s.ByStatus.Queued + s.ByStatus.Running
	s.Terminal = s.Total - s.Active
	s.Failures = s.ByStatus.Failed + s.ByStatus.TimedOut + s.ByStatus.Lost
	return s
}

func (s *TaskSummary) countStatus(status string) {
	switch status {
	case Queued:
		s.ByStatus.Queued++
	case Running:
		s.ByStatus.Running++
	case Succeeded:
		s.ByStatus.Succeeded++
	case Failed:
		s.ByStatus.Failed++
	case TimedOut:
		s.ByStatus.TimedOut++
	case Cancelled:
		s.ByStatus.Cancelled++
	case Lost:
		s.ByStatus.Lost++
	}
}

func (s *TaskSummary) countRuntime(runtime string) {
	switch runtime {
	case "subagent":
		s.ByRuntime.Subagent++
	case "acp":
		s.ByRuntime.ACP++
	case "cli":
		s.ByRuntime.CLI++
	case "cron":
		s.ByRuntime.Cron++
	}
}
