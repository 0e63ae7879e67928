package dispatch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/remit/remit/internal/workboard"
)

const stopReason = "Stopped by the operator."

// Stopped is the result of [Dispatcher.Stop].
type Stopped struct {
	Card *workboard.Card `json:"card"`
	// Aborted is false when the Gateway had no run left to end.
	Aborted bool `json:"aborted"`
}

// Stop aborts a card's run and blocks the card.
func (d Dispatcher) Stop(ctx context.Context, id, reason string) (result Stopped, err error) {
	in := workboard.Input{"id": id, "reason": cmp.Or(reason, stopReason)}
	var card *workboard.Card
	// Whatever would keep the card from being blocked is found before the run is gone.
	err = d.Board.Rehearse(ctx, func(tx *workboard.Tx) (err error) {
		if card, err = tx.Card(id); err == nil {
			_, err = tx.Block(in)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	noRun := &workboard.Refusal{Message: fmt.Sprintf("card %s has no run to stop", id)}
	if card.Session() == "" && card.Run() == "" && card.TaskID == "" {
		return result, noRun
	}
	err = d.connected(ctx, func(l *link) (err error) {
		result.Aborted, err = l.abort(ctx, card)
		return err
	})
	if err != nil {
		return result, err
	}
	if !result.Aborted && card.Status != "running" {
		return result, noRun
	}
	err = d.Board.Write(ctx, func(tx *workboard.Tx) (err error) {
		result.Card, err = blockStopped(tx, in)
		return err
	})
	return result, err
}

func blockStopped(tx *workboard.Tx, in workboard.Input) (*workboard.Card, error) {
	card, err := tx.Card(in.Text("id"))
	switch {
	case err != nil || card.Status == "done": // the worker was quicker
		return card, err
	case card.Status != "blocked":
		return tx.Block(in)
	}
	// The Gateway saw the run end and counted the failure, but it keeps the claim and gives no reason.
	if _, err := tx.Change(card, workboard.How{}, func(next *workboard.Card) error { next.Metadata.Claim = nil; return nil }); err != nil {
		return nil, err
	}
	return tx.Comment(workboard.Input{"id": card.ID, "body": in["reason"]})
}

// abort ends a worker through its task, and a turn that has no task through its session.
func (l *link) abort(ctx context.Context, card *workboard.Card) (bool, error) {
	tasks, err := readTasks(ctx, l.inst.State)
	if err != nil {
		return false, err
	}
	if task := tasks.of(card); task != nil && task.active() {
		var answer struct{ Cancelled bool }
		err := l.call(ctx, "tasks.cancel", map[string]string{"taskId": task.id, "reason": stopReason}, &answer)
		if err != nil || answer.Cancelled {
			return answer.Cancelled, err
		}
	}
	if card.Session() == "" {
		return false, nil
	}
	requests := []map[string]string{{"sessionKey": card.Session()}}
	if card.Run() != "" {
		requests = []map[string]string{{"sessionKey": card.Session(), "runId": card.Run()}, requests[0]}
	}
	for _, params := range requests {
		var answer struct {
			Aborted bool
			RunIDs  []string
		}
		if err := l.call(ctx, "chat.abort", params, &answer); err != nil || answer.Aborted || len(answer.RunIDs) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}
