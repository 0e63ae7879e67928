package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/flows"
)

// The reasons for which a change is not applied.
const (
	codeNotFound        = "not_found"
	codeConflict        = "revision_conflict"
	codeNotManaged      = "not_managed"
	codeTerminal        = "terminal"
	codeCancelRequested = "cancel_requested"
	codeChildrenActive  = "children_active"
	codeUnverified      = "backing_unverified"
	codeGatewayRunning  = "gateway_running"
	codeForbidden       = "forbidden"
	codeDamaged         = "damaged"
)

// Result is the answer to a change, with claim tokens redacted. A refusal is a result, not an error.
type Result struct {
	Applied bool        `json:"applied"`
	Flow    *flows.Flow `json:"flow,omitzero"`
	Task    *flows.Task `json:"task,omitzero"`
	Code    string      `json:"code,omitzero"`
	Message string      `json:"message,omitzero"`
	Current *flows.Flow `json:"current,omitzero"`
}

// refusal rolls a transaction back, and becomes a [Result].
type refusal struct {
	code, message string
	current       *flows.Flow
}

func (r *refusal) Error() string { return r.message }

func refuse(code string, current *flows.Flow, format string, args ...any) error {
	return &refusal{code, fmt.Sprintf(format, args...), current}
}

func refuseStale(flow *flows.Flow, expected int64) error {
	return refuse(codeConflict, flow, "flow %s is at revision %d, not %d; read it again",
		flow.FlowID, flow.Revision, expected)
}

func refuseEnded(flow *flows.Flow) error {
	return refuse(codeTerminal, flow, "flow %s has ended as %s, and stays so", flow.FlowID, flow.Status)
}

// change runs one transaction, which fills in the flow and the task of its result.
func (s Store) change(ctx context.Context, run func(*tx, *Result) error) (Result, error) {
	var done Result
	err := s.write(ctx, func(t *tx) error {
		done = Result{}
		err := run(t, &done)
		if refused, ok := errors.AsType[*refusal](err); ok {
			done = Result{Code: refused.code, Message: refused.message, Current: refused.current}
		} else if err != nil {
			return err
		}
		done.Applied = err == nil
		if failure := t.redact(&done); failure != nil {
			return failure
		}
		return err
	})
	if _, refused := errors.AsType[*refusal](err); err != nil && !refused {
		return Result{}, err
	}
	return done, nil
}

// redact also takes out of a flow the claim tokens of its tasks, whose summaries it may repeat.
func (t *tx) redact(done *Result) error {
	if done.Task != nil {
		done.Task = new(done.Task.Redacted())
	}
	flow := cmp.Or(done.Flow, done.Current)
	if flow == nil {
		return nil
	}
	children, _, err := flows.ReadTasks(t.ctx, t.conn, "parent_flow_id = ?", flow.FlowID)
	if shown := new(flow.Redacted(children...)); done.Applied {
		done.Flow = shown
	} else {
		done.Current = shown
	}
	return err
}
