package ops

import (
	"cmp"
	"context"

	"github.com/remit/remit/internal/flowcontrol"
	"github.com/remit/remit/internal/workboard"
)

// flows is the store of flows and tasks as this caller may use it. It does not check the caller's scope.
func (s *Session) flows() flowcontrol.Store {
	return flowcontrol.Store{Location: s.Location, State: s.State, Agent: s.Caller.Agent, Clock: s.Clock}
}

type cancelParams struct {
	Lookup           string `json:"lookup"`
	FlowID           string `json:"flowId"`
	ExpectedRevision *int64 `json:"expectedRevision"`
}

type switchParams struct {
	DryRun bool `json:"dryRun"`
	Apply  bool `json:"apply"`
}

func flowOperations() []Operation {
	type store = flowcontrol.Store
	const target, step = "flowId! expectedRevision! ", "currentStep stateJson"
	return []Operation{
		onFlows("flow.create", store.Create, "goal! controllerId! ownerKey status=newFlowStatus notifyPolicy "+step+" waitJson requesterOrigin",
			"Create a managed flow"),
		onFlows("flow.wait", store.Wait, target+step+" waitJson blockedTaskId blockedSummary", "Make a flow wait, or block it"),
		onFlows("flow.resume", store.Resume, target+"status=activeStatus "+step, "Take a flow on to its next step"),
		onFlows("flow.finish", store.Finish, target+step, "End a flow as succeeded"),
		onFlows("flow.fail", store.Fail, target+step+" blockedTaskId blockedSummary", "End a flow as failed"),
		onFlows("flow.addTask", store.AddTask, target+"task! label status=activeStatus", "Add a child task, with the flow's owner and origin"),
		onFlows("progress", store.Progress, "taskId! summary=taskSummary", "Record a task's progress, and start it if it is queued"),
		onFlows("end", store.End, "taskId! status=endStatus! summary=taskSummary error outcome", "Record how a task ended"),
		onFlows("flow.cancel", func(flows store, ctx context.Context, in cancelParams) (flowcontrol.Result, error) {
			return flows.Cancel(ctx, cmp.Or(in.FlowID, in.Lookup), in.ExpectedRevision)
		}, "lookup flowId expectedRevision", "Cancel a flow, and stop its children"),
		onFlows("flow.cancelMissing", func(flows store, ctx context.Context, in switchParams) (flowcontrol.Bulk, error) {
			return flows.CancelMissing(ctx, in.DryRun)
		}, "dryRun", "Cancel every flow that waits on a missing task"),
		onFlows("maintenance", func(flows store, ctx context.Context, in switchParams) (flowcontrol.Maintenance, error) {
			return flows.Maintain(ctx, in.Apply)
		}, "apply", "Finish stuck cancels, reconcile mirrored flows and prune; a preview unless apply is true"),
	}
}

// onFlows makes the method tasks.NAME of a method of the store.
func onFlows[P, R any](name string, run func(flowcontrol.Store, context.Context, P) (R, error), params, summary string) Operation {
	return Operation{
		Name: "tasks." + name, Scope: Write, Summary: summary, Params: params, Alone: true,
		Run: func(ctx context.Context, s *Session, in workboard.Input) (any, error) {
			typed, err := decode[P](in)
			if err != nil {
				return nil, err
			}
			return run(s.flows(), ctx, typed)
		},
	}
}
