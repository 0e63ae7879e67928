package control

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/remit/remit/internal/flows"
)

// NewFlow describes a managed flow. Goal and ControllerID are required.
type NewFlow struct {
	Goal            string         `json:"goal" required:"yes" help:"what the flow is for"`
	ControllerID    string         `json:"controllerId" required:"yes" help:"the name of the script or job that drives the flow"`
	OwnerKey        string         `json:"ownerKey" flag:"owner" help:"the key of the session that owns the flow; agent:main:main unless given"`
	Status          string         `json:"status" enum:"queued running waiting blocked" help:"the status, queued unless given"`
	NotifyPolicy    string         `json:"notifyPolicy" flag:"notify" enum:"done_only state_changes silent" help:"when the owner is to hear of the flow"`
	CurrentStep     string         `json:"currentStep" flag:"step" help:"the step that the flow is at"`
	StateJSON       jsontext.Value `json:"stateJson" flag:"state" help:"the controller's state, any JSON; it replaces the old one"`
	WaitJSON        jsontext.Value `json:"waitJson" flag:"wait" help:"what the flow waits for, any JSON"`
	RequesterOrigin jsontext.Value `json:"requesterOrigin" flag:"origin" help:"the channel and recipient that asked for the flow"`
}

// Create stores a managed flow at revision 0.
func (s Store) Create(ctx context.Context, in NewFlow) (Result, error) {
	f := flows.Flow{
		FlowID: uuid.NewString(), SyncMode: flows.Managed, ControllerID: in.ControllerID, Goal: in.Goal,
		OwnerKey: cmp.Or(in.OwnerKey, "agent:"+cmp.Or(s.Agent, "main")+":main"), RequesterOrigin: in.RequesterOrigin,
		Status: cmp.Or(in.Status, flows.Queued), NotifyPolicy: cmp.Or(in.NotifyPolicy, "done_only"),
		CurrentStep: in.CurrentStep, StateJSON: in.StateJSON, WaitJSON: in.WaitJSON,
	}
	var c checks
	c.required("goal", &f.Goal, maxTextBytes)
	c.required("controller id", &f.ControllerID, maxNameBytes)
	c.required("owner key", &f.OwnerKey, maxNameBytes)
	c.text("step", &f.CurrentStep, maxNameBytes)
	c.oneOf("status", f.Status, flows.Queued, flows.Running, flows.Waiting, flows.Blocked)
	c.oneOf("notify policy", f.NotifyPolicy, flows.KnownValues["flow_runs"]["notify_policy"]...)
	c.json("state", &f.StateJSON)
	c.json("wait", &f.WaitJSON)
	c.json("origin", &f.RequesterOrigin)
	if f.RequesterOrigin != nil && f.RequesterOrigin.Kind() != '{' {
		c.add("the origin must be a JSON object")
	}
	if err := c.err(); err != nil {
		return Result{}, err
	}
	return s.change(ctx, func(t *tx, done *Result) error {
		if err := t.withinAgent(f.OwnerKey); err != nil {
			return err
		}
		f.CreatedAt, f.UpdatedAt, done.Flow = t.now, t.now, &f
		if err := t.insert(flows.FlowRows, &f); err != nil {
			return err
		}
		return t.mark(ownFlow, f.FlowID)
	})
}

// Target is a managed flow as its controller last saw it.
type Target struct {
	FlowID           string `json:"flowId" required:"yes" help:"the flow's id"`
	ExpectedRevision *int64 `json:"expectedRevision" required:"yes" flag:"revision" help:"refuse unless this is still the flow's revision"`
}

func (c *checks) target(at *Target) {
	c.required("flow id", &at.FlowID, maxNameBytes)
	if at.ExpectedRevision == nil || *at.ExpectedRevision < 0 {
		c.add("the expected revision must be given, as a whole number from 0")
	}
}

// controlled gives the flow if its controller may change it now.
func (t *tx) controlled(at Target) (*flows.Flow, error) {
	f, err := t.flow(at.FlowID)
	switch {
	case err != nil:
		return nil, err
	case f.SyncMode != flows.Managed:
		return nil, refuse(codeNotManaged, f, "flow %s mirrors its task, and has no controller", f.FlowID)
	case f.Revision != *at.ExpectedRevision:
		return nil, refuseStale(f, *at.ExpectedRevision)
	case f.Terminal():
		return nil, refuseEnded(f)
	case f.CancelRequestedAt != nil:
		return nil, refuse(codeCancelRequested, f, "flow %s is being cancelled, and takes no other change", f.FlowID)
	}
	return f, t.needWrite(ownFlow, f.FlowID, f)
}

// Change is a controller's step. What is nil stays as it is, and a blank text clears its field.
type Change struct {
	Target
	// for Resume
	Status      string         `json:"status" enum:"queued running" help:"the status, queued unless given"`
	CurrentStep *string        `json:"currentStep" flag:"step" help:"the step that the flow is at"`
	StateJSON   jsontext.Value `json:"stateJson" flag:"state" help:"the controller's state, any JSON; it replaces the old one"`
	WaitJSON    jsontext.Value `json:"waitJson" flag:"wait" help:"what the flow waits for, any JSON"` // for Wait
	// for Wait and Fail
	BlockedTaskID *string `json:"blockedTaskId" help:"the task that blocks the flow"`
	// for Wait and Fail
	BlockedSummary *string `json:"blockedSummary" help:"why the flow is blocked, or failed"`
}

// Wait makes the flow waiting, or blocked if the change says by what.
func (s Store) Wait(ctx context.Context, in Change) (Result, error) {
	return s.step(ctx, &in, func(f *flows.Flow) {
		f.Status, f.BlockedTaskID, f.BlockedSummary, f.EndedAt = flows.Waiting, "", "", nil
		in.block(f)
		if f.BlockedTaskID != "" || f.BlockedSummary != "" {
			f.Status = flows.Blocked
		}
		if in.WaitJSON != nil {
			f.WaitJSON = in.WaitJSON
		}
	})
}

// Resume makes the flow queued or running again.
func (s Store) Resume(ctx context.Context, in Change) (Result, error) {
	return s.step(ctx, &in, func(f *flows.Flow) {
		release(f, cmp.Or(in.Status, flows.Queued))
		f.EndedAt = nil
	})
}

// Finish ends the flow as succeeded.
func (s Store) Finish(ctx context.Context, in Change) (Result, error) {
	return s.step(ctx, &in, func(f *flows.Flow) {
		release(f, flows.Succeeded)
		f.EndedAt = new(f.UpdatedAt)
	})
}

// Fail ends the flow as failed. It keeps what blocked it.
func (s Store) Fail(ctx context.Context, in Change) (Result, error) {
	return s.step(ctx, &in, func(f *flows.Flow) {
		f.Status, f.WaitJSON, f.EndedAt = flows.Failed, clearedWait(), new(f.UpdatedAt)
		in.block(f)
	})
}

// release gives a flow a status in which it waits for nothing.
func release(f *flows.Flow, status string) {
	f.Status, f.WaitJSON, f.BlockedTaskID, f.BlockedSummary = status, clearedWait(), "", ""
}

func (in Change) block(f *flows.Flow) {
	replace(&f.BlockedTaskID, in.BlockedTaskID)
	replace(&f.BlockedSummary, in.BlockedSummary)
}

func replace(field, given *string) {
	if given != nil {
		*field = *given
	}
}

func (s Store) step(ctx context.Context, in *Change, move func(*flows.Flow)) (Result, error) {
	var c checks
	c.target(&in.Target)
	c.oneOf("status", cmp.Or(in.Status, flows.Queued), flows.Queued, flows.Running)
	c.text("step", in.CurrentStep, maxNameBytes)
	c.text("blocked task id", in.BlockedTaskID, maxNameBytes)
	c.text("blocked summary", in.BlockedSummary, maxTextBytes)
	c.json("state", &in.StateJSON)
	c.json("wait", &in.WaitJSON)
	if err := c.err(); err != nil {
		return Result{}, err
	}
	return s.change(ctx, func(t *tx, done *Result) (err error) {
		done.Flow, err = t.controlled(in.Target)
		if err != nil {
			return err
		}
		f := done.Flow
		t.touch(f)
		replace(&f.CurrentStep, in.CurrentStep)
		if in.StateJSON != nil {
			f.StateJSON = in.StateJSON
		}
		move(f)
		return t.saveFlow(f)
	})
}
