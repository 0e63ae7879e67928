package api

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/param"
)

type flowFilter struct {
	Status string `json:"status" enum:"queued running waiting blocked succeeded failed cancelled lost" help:"only flows with this status"`
}

type taskFilter struct {
	Runtime string `json:"runtime" enum:"subagent acp cron cli" help:"only tasks with this runtime"`
	Status  string `json:"status" enum:"queued running succeeded blocked failed timed_out cancelled lost" help:"only tasks with this status"`
}

type taskLookup struct {
	Lookup string `json:"lookup" help:"a task's id, a run id or a session key"`
	TaskID string `json:"taskId" help:"the id of a task"`
}

type findingFilter struct {
	Severity string `json:"severity" enum:"warn error" help:"only findings with this severity"`
	Code     string `json:"code" help:"only findings with this code"`
	Limit    uint32 `json:"limit" help:"how many findings to give; all unless given"`
}

func flowReadOperations() []Operation {
	return []Operation{
		onRegistry("tasks.flow.list", "List flows, newest first",
			func(r *flows.Registry, in flowFilter, _ int64) (any, error) {
				return r.ListFlows(in.Status), nil
			}),
		onRegistry("tasks.flow.show", "Show a flow and its tasks",
			func(r *flows.Registry, in flowLookup, _ int64) (any, error) {
				lookup := cmp.Or(in.FlowID, in.Lookup)
				if flow, found := r.FindFlow(lookup); found {
					return r.View(flow), nil
				}
				return nil, fmt.Errorf("there is no flow %.200q", lookup)
			}),
		onRegistry("tasks.list", "List tasks, newest first", func(r *flows.Registry, in taskFilter, _ int64) (any, error) {
			return r.ListTasks(in.Runtime, in.Status), nil
		}),
		onRegistry("tasks.show", "Show a task", func(r *flows.Registry, in taskLookup, _ int64) (any, error) {
			lookup := cmp.Or(in.TaskID, in.Lookup)
			if task, found := r.FindTask(lookup); found {
				return task.Redacted(), nil
			}
			return nil, fmt.Errorf("there is no task %.200q", lookup)
		}),
		onRegistry("tasks.audit", "Find stale and broken flows and tasks",
			func(r *flows.Registry, in findingFilter, now int64) (any, error) {
				return r.Audit(now, flows.AuditFilter{Severity: in.Severity, Code: in.Code, Limit: int(in.Limit)}), nil
			}),
	}
}

// onRegistry makes an operation of a question about the flows and tasks.
func onRegistry[P any](name, summary string, ask func(r *flows.Registry, in P, now int64) (any, error)) Operation {
	return define(Read, name, func(ctx context.Context, s *Session, in P) (any, error) {
		registry, err := s.flows().Registry(ctx)
		if err != nil {
			return nil, err
		}
		for _, damage := range registry.Damage {
			s.Note(damage.String())
		}
		return ask(registry, in, s.flows().Now())
	}, summary, decodeFilter[P])
}

// decodeFilter also refuses a value outside its closed list, which would match nothing.
func decodeFilter[P any](object param.Object) (params P, err error) {
	for _, p := range param.Describe(reflect.TypeFor[P](), param.Operators) {
		text, _ := object[p.Name].(string)
		text = strings.TrimSpace(text)
		if text != "" && len(p.Enum) > 0 && !slices.Contains(p.Enum, text) {
			return params, fmt.Errorf("%w: %s must be one of %s", control.ErrInvalid, p.Name, strings.Join(p.Enum, ", "))
		}
	}
	return decodeStrictly[P](object)
}
