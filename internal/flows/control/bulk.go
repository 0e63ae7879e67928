package control

import (
	"context"
	"errors"
	"slices"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/ident"
)

// bulkBatch keeps each transaction well under the 5 seconds that a Gateway waits for the write lock.
const bulkBatch = 200

// Bulk is the answer of [Store.CancelMissing].
type Bulk struct {
	DryRun    bool     `json:"dryRun"`
	Count     int      `json:"count"`
	Cancelled int      `json:"cancelled"`
	FlowIDs   []string `json:"flowIds"`
	Left      []Left   `json:"left,omitzero"`
}

// Left is a flow that was to be cancelled and is not.
type Left struct {
	FlowID  string `json:"flowId"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// CancelMissing cancels every open flow that is blocked on a task which it does not have.
// One that moves on meanwhile is left.
func (s Store) CancelMissing(ctx context.Context, dryRun bool) (Bulk, error) {
	bulk := Bulk{DryRun: dryRun, FlowIDs: []string{}}
	registry, err := s.Registry(ctx)
	if err != nil {
		return bulk, err
	}
	var stranded []flows.Flow
	for _, flow := range registry.Flows {
		if !flow.Terminal() && registry.MissesTask(flow) &&
			(s.Agent == "" || ident.SessionAgent(flow.OwnerKey) == s.Agent) {
			stranded, bulk.FlowIDs = append(stranded, flow), append(bulk.FlowIDs, flow.FlowID)
		}
	}
	bulk.Count = len(stranded)
	if dryRun {
		return bulk, nil
	}
	for batch := range slices.Chunk(stranded, bulkBatch) {
		var busy []string
		var refused []Left
		if err := s.write(ctx, func(t *tx) (err error) {
			busy, refused, err = t.cancelBatch(batch)
			return err
		}); err != nil {
			return bulk, err
		}
		left, err := s.settleAll(ctx, busy)
		if err != nil {
			return bulk, err
		}
		bulk.Left = append(append(bulk.Left, refused...), left...)
	}
	bulk.Cancelled = bulk.Count - len(bulk.Left)
	return bulk, nil
}

// cancelBatch stores each intent and ends the flows with no pending child. The others are busy.
func (t *tx) cancelBatch(batch []flows.Flow) (busy []string, left []Left, err error) {
	for _, seen := range batch {
		pending, err := t.cancelAsSeen(seen)
		if refused, ok := errors.AsType[*refusal](err); ok {
			left = append(left, Left{seen.FlowID, refused.code, refused.message})
		} else if err != nil {
			return nil, nil, err
		} else if len(pending) > 0 {
			busy = append(busy, seen.FlowID)
		}
	}
	return busy, left, nil
}

func (t *tx) cancelAsSeen(seen flows.Flow) (pending []flows.Task, err error) {
	flow, err := t.flow(seen.FlowID)
	if err != nil {
		return nil, err
	}
	if err := t.requestCancel(flow, &seen.Revision); err != nil {
		return nil, err
	}
	return t.finishCancel(flow)
}

func (s Store) settleAll(ctx context.Context, flowIDs []string) (left []Left, err error) {
	for _, id := range flowIDs {
		done, err := s.settle(ctx, id)
		if err != nil {
			return nil, err
		}
		if !done.Applied {
			left = append(left, Left{id, done.Code, done.Message})
		}
	}
	return left, nil
}
