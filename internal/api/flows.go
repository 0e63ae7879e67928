package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/param"
)

// flows is the store of flows and tasks as this caller may use it. It does not check the caller's scope.
func (s *Session) flows() control.Store {
	return control.Store{Location: s.Location, State: s.State, Agent: s.Caller.Agent, Clock: s.Clock}
}

type flowLookup struct {
	Lookup string `json:"lookup" help:"a flow's id, or an owner key for its newest open flow"`
	FlowID string `json:"flowId" flag:"-" help:"the flow's id"`
}

type cancelParams struct {
	flowLookup
	ExpectedRevision *int64 `json:"expectedRevision" flag:"revision" help:"refuse unless this is still the flow's revision"`
}

// CancelMissingParams are those of tasks.flow.cancelMissing.
type CancelMissingParams struct {
	DryRun bool `json:"dryRun" help:"only say what would be done"`
}

// MaintenanceParams are those of tasks.maintenance.
type MaintenanceParams struct {
	Apply bool `json:"apply" help:"make the changes"`
}

func flowOperations() []Operation {
	type store = control.Store
	return []Operation{
		onFlows("tasks.flow.create", store.Create, "Create a managed flow"),
		onFlows("tasks.flow.wait", store.Wait, "Make a flow wait, or block it").Without("status"),
		onFlows("tasks.flow.resume", store.Resume, "Take a flow on to its next step").
			Without("waitJson", "blockedTaskId", "blockedSummary"),
		onFlows("tasks.flow.finish", store.Finish, "End a flow as succeeded").
			Without("status", "waitJson", "blockedTaskId", "blockedSummary"),
		onFlows("tasks.flow.fail", store.Fail, "End a flow as failed").Without("status", "waitJson"),
		onFlows("tasks.flow.addTask", store.AddTask, "Add a child task, with the flow's owner and origin"),
		onFlows("tasks.progress", store.Progress, "Record a task's progress, and start it if it is queued").
			Without("status", "outcome", "error"),
		onFlows("tasks.end", store.End, "Record how a task ended"),
		onFlows("tasks.flow.cancel", func(flows store, ctx context.Context, in cancelParams) (control.Result, error) {
			return flows.Cancel(ctx, cmp.Or(in.FlowID, in.Lookup), in.ExpectedRevision)
		}, "Cancel a flow, and stop its children"),
		onFlows("tasks.flow.cancelMissing",
			func(flows store, ctx context.Context, in CancelMissingParams) (control.Bulk, error) {
				return flows.CancelMissing(ctx, in.DryRun)
			}, "Cancel every flow that waits on a missing task"),
		onFlows("tasks.maintenance",
			func(flows store, ctx context.Context, in MaintenanceParams) (control.Maintenance, error) {
				return flows.Maintain(ctx, in.Apply)
			}, "Finish stuck cancels, reconcile mirrored flows and prune; a preview unless apply is true"),
	}
}

// onFlows makes an operation of a method of the store.
func onFlows[P, R any](
	name string, change func(control.Store, context.Context, P) (R, error), summary string,
) Operation {
	run := func(ctx context.Context, s *Session, in P) (R, error) { return change(s.flows(), ctx, in) }
	op := define(Write, name, run, summary, decodeStrictly[P])
	op.exclusive = true
	return op
}

// decodeStrictly refuses a parameter of the wrong type, since flows have no Gateway's leniency to follow.
func decodeStrictly[P any](object param.Object) (params P, err error) {
	text, err := json.Marshal(object, json.Deterministic(true))
	err = cmp.Or(err, json.Unmarshal(text, &params))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return params, fmt.Errorf("%w: %s has the wrong type, or is out of range",
			control.ErrInvalid, wrong.JSONPointer.LastToken())
	} else if err != nil {
		return params, fmt.Errorf("%w: a value is not UTF-8 text, or not JSON", control.ErrInvalid)
	}
	return params, nil
}
