package dispatch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/remit/remit/internal/board"
)

const stopReason = "Stopped by the operator."

// Stopped is the result of [Dispatcher.Stop].
type Stopped struct {
	Card *board.Card `json:"card"`
	// Aborted is false when the Gateway had no run left to end.
	Aborted bool `json:"aborted"`
}

// Stop aborts a card's run and blocks the card.
func (d Dispatcher) Stop(ctx context.Context, id, reason string) (result Stopped, err error) {
	in := board.BlockParams{Target: board.Target{ID: id}, WithReason: board.WithReason{Reason: cmp.Or(reason, stopReason)}}
	var card *board.Card
	// Whatever would keep the card from being blocked is found before the run is gone.
	err = d.Board.Rehearse(ctx, func(tx *board.Tx) (err error) {
		card, err = tx.Card(id)
		if err == nil {
			_, err = tx.Block(in)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	noRun := &board.Refusal{Message: fmt.Sprintf("card %s has no run to stop", id)}
	if card.Session() == "" && card.Run() == "" && card.TaskID == "" {
		return result, noRun
	}
	result.Aborted, err = d.abortRun(ctx, card)
	if err != nil {
		return result, notStopped(err)
	}
	if !result.Aborted && card.Status != "running" {
		return result, noRun
	}
	err = d.Board.Write(ctx, func(tx *board.Tx) (err error) {
		result.Card, err = blockStopped(tx, in, card)
		return err
	})
	return result, notRecorded(result.Aborted, err)
}

func blockStopped(tx *board.Tx, in board.BlockParams, before *board.Card) (*board.Card, error) {
	card, err := tx.Card(in.ID)
	switch {
	case err != nil:
		return nil, err
	case before.Status == "done" && (card.Status != "done" || card.Metadata.FailureCount != before.Metadata.FailureCount):
		// The Gateway took the end of a finished card's last turn for a failure.
		return tx.Change(card, board.ChangeOptions{}, func(next *board.Card) error {
			next.Status, next.Execution, next.Metadata.FailureCount = "done", before.Execution, before.Metadata.FailureCount
			return nil
		})
	case card.Status == "done": // the worker was quicker
		return card, nil
	case card.Status != "blocked":
		return tx.Block(in)
	}
	// The Gateway saw the run end and counted the failure, but it keeps the claim and gives no reason.
	dropClaim := func(next *board.Card) error {
		next.Metadata.Claim = nil
		return nil
	}
	if _, err := tx.Change(card, board.ChangeOptions{}, dropClaim); err != nil {
		return nil, err
	}
	return tx.Comment(board.CommentParams{Target: in.Target, Body: in.Reason})
}

// notStopped says what a failure to abort a run leaves behind.
func notStopped(err error) error {
	return fmt.Errorf("the worker may still be running, and remit left the card as it was: %w", err)
}

// notRecorded keeps a failure to change the card from hiding that its run has ended.
func notRecorded(aborted bool, err error) error {
	if err != nil && aborted {
		return fmt.Errorf("the run is stopped, but the card could not be changed: %w", err)
	}
	return err
}

func (d Dispatcher) abortRun(ctx context.Context, card *board.Card) (aborted bool, err error) {
	err = d.connected(ctx, func(l *link) (err error) {
		aborted, err = l.abort(ctx, card)
		return err
	})
	return aborted, err
}

// abort ends a worker through its task, and a turn that has no task through its session.
func (l *link) abort(ctx context.Context, card *board.Card) (bool, error) {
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
