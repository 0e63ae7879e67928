package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/flowcontrol"
	"github.com/remit/remit/internal/taskflow"
	"github.com/remit/remit/internal/workboard"
)

type readParams struct {
	Lookup   string `json:"lookup"`
	FlowID   string `json:"flowId"`
	TaskID   string `json:"taskId"`
	Status   string `json:"status"`
	Runtime  string `json:"runtime"`
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Limit    uint32 `json:"limit"`
}

func flowReadOperations() []Operation {
	return []Operation{
		onRegistry("flow.list", "status=flowStatus", "List flows, newest first", func(r *taskflow.Registry, in readParams, _ int64) (any, error) {
			return r.ListFlows(in.Status), nil
		}),
		onRegistry("flow.show", "lookup flowId", "Show a flow and its tasks", func(r *taskflow.Registry, in readParams, _ int64) (any, error) {
			lookup := cmp.Or(in.FlowID, in.Lookup)
			if flow, found := r.FindFlow(lookup); found {
				return r.View(flow), nil
			}
			return nil, fmt.Errorf("there is no flow %.200q", lookup)
		}),
		onRegistry("list", "runtime status=taskStatus", "List tasks, newest first", func(r *taskflow.Registry, in readParams, _ int64) (any, error) {
			return r.ListTasks(in.Runtime, in.Status), nil
		}),
		onRegistry("show", "lookup=taskLookup taskId", "Show a task", func(r *taskflow.Registry, in readParams, _ int64) (any, error) {
			lookup := cmp.Or(in.TaskID, in.Lookup)
			if task, found := r.FindTask(lookup); found {
				return task.Redacted(), nil
			}
			return nil, fmt.Errorf("there is no task %.200q", lookup)
		}),
		onRegistry("audit", "severity code limit=findingLimit", "Find stale and broken flows and tasks", func(r *taskflow.Registry, in readParams, now int64) (any, error) {
			return r.Audit(now, taskflow.AuditFilter{Severity: in.Severity, Code: in.Code, Limit: int(in.Limit)}), nil
		}),
	}
}

// onRegistry makes the method tasks.NAME of a question about the flows and tasks.
func onRegistry(name, params, summary string, ask func(r *taskflow.Registry, in readParams, now int64) (any, error)) Operation {
	op := Operation{Name: "tasks." + name, Scope: Read, Summary: summary, Params: params}
	op.Run = func(ctx context.Context, s *Session, in workboard.Input) (any, error) {
		typed, err := decode[readParams](in)
		if err != nil {
			return nil, err
		}
		for _, param := range op.Parameters() {
			if allowed, closed := param.Schema["enum"].([]string); closed && in.Text(param.Name) != "" && !slices.Contains(allowed, in.Text(param.Name)) {
				return nil, fmt.Errorf("%w: %s must be one of %s", flowcontrol.ErrInvalid, param.Name, strings.Join(allowed, ", "))
			}
		}
		registry, err := s.flows().Registry(ctx)
		if err != nil {
			return nil, err
		}
		for _, damage := range registry.Damage {
			s.Note(damage.String())
		}
		return ask(registry, typed, s.flows().Now())
	}
	return op
}
