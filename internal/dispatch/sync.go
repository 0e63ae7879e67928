package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
)

const (
	staleAfter = 30 * time.Minute
	// launchGrace keeps sync off a start that a Gateway out of sight is still making.
	launchGrace = 5 * time.Minute
)

// Synced is a card that [Dispatcher.Sync] changed.
type Synced struct {
	// State is that of the run: running, stale, review or blocked.
	State string      `json:"state"`
	From  string      `json:"fromStatus"`
	Error string      `json:"error,omitzero"` // of a run that failed
	Card  *board.Card `json:"card"`
}

// Sync brings cards in line with the task records of their runs. It asks no Gateway.
func (d Dispatcher) Sync(ctx context.Context, boardID string) (changed []Synced, err error) {
	boardID, err = (board.OnBoard{BoardID: boardID}).Board()
	if err != nil {
		return nil, err
	}
	all, err := readTasks(ctx, d.Board.State)
	if err != nil {
		return nil, err
	}
	_, gatewayLives := d.Board.State.LockOwner()
	filter := board.Filter{Board: boardID, Unarchived: true, Where: "(status = 'running' OR " +
		"coalesce(session_key, run_id, task_id, execution_id, claim_json, stale_json) IS NOT NULL)"}
	var linked []*board.Card
	err = d.Board.Read(ctx, func(tx *board.Tx) (err error) {
		linked, err = tx.Cards(filter)
		return err
	})
	if err != nil || len(linked) == 0 {
		return nil, err
	}
	err = d.change(ctx, func(store board.Store) error {
		return store.ChangeEach(ctx, linked, func(tx *board.Tx, card *board.Card) error {
			synced, err := syncCard(tx, card, all.of(card), gatewayLives)
			if refusal, ok := errors.AsType[*board.Refusal](err); ok {
				d.Note(fmt.Sprintf("card %s was left as it is: %v", card.ID, refusal))
				return nil
			}
			if err == nil && synced.Card != nil {
				changed = append(changed, synced)
			}
			return err
		})
	})
	for i := range changed {
		changed[i].Error = d.Failure(ctx, changed[i].Card)
	}
	return changed, err
}

// syncCard gives no card if there is nothing to change.
func syncCard(tx *board.Tx, card *board.Card, t *task, gatewayLives bool) (synced Synced, err error) {
	synced.From = card.Status
	if t == nil {
		launch := card.Metadata.Automation.Launch
		if !gatewayLives && card.Status == "running" && launch != nil && launch.Phase == "prepared" &&
			tx.Now-launch.PreparedAt >= launchGrace.Milliseconds() {
			synced.State = "blocked"
			synced.Card, err = failLaunch(tx, card)
		}
		return synced, err
	}
	target, from := "blocked", []string{"todo", "ready", "running"}
	switch {
	case t.active():
		target, from = "running", []string{"backlog", "todo", "ready"}
	case t.status == "succeeded":
		target = "review"
	case !slices.Contains([]string{"failed", "timed_out", "cancelled", "lost"}, t.status):
		return synced, nil
	}
	// Only a Gateway knows whether a silent run is alive, and one that runs marks the card itself.
	if card.Outdates(t.observedAt) || t.active() && gatewayLives && card.Metadata.Stale != nil {
		return synced, nil
	}
	stale := t.active() && !gatewayLives && tx.Now-t.observedAt >= staleAfter.Milliseconds()
	synced.State = target
	if stale {
		synced.State = "stale"
	}
	moves := slices.Contains(from, card.Status)
	follows := card.Execution != nil && card.Execution.Status != target
	if !moves && !follows && stale == (card.Metadata.Stale != nil) {
		return synced, nil
	}
	synced.Card, err = tx.Change(card, board.ChangeOptions{CheckPrerequisites: moves}, func(next *board.Card) error {
		if moves {
			next.Status, next.Metadata.LifecycleAt = target, t.observedAt
		}
		if follows {
			next.Execution.Status, next.Execution.UpdatedAt = target, tx.Now
		}
		acceptLaunch(next, t)
		markStale(next, stale, t, tx.Now)
		return nil
	})
	return synced, err
}

// acceptLaunch completes a launch of which the Gateway stored only the beginning.
func acceptLaunch(card *board.Card, t *task) {
	if launch := card.Metadata.Automation.Launch; launch != nil && launch.Phase == "prepared" {
		launch.Phase, launch.AcceptedAt = "accepted", max(t.createdAt, launch.PreparedAt)
		launch.AcceptedSessionKey, launch.AcceptedRunID = launch.RequestedSessionKey, t.run
	}
}

func markStale(card *board.Card, stale bool, t *task, now int64) {
	if !stale {
		card.Metadata.Stale = nil
	} else if card.Metadata.Stale == nil {
		card.Metadata.Stale = &board.Stale{
			DetectedAt: now, LastSessionUpdatedAt: t.observedAt,
			Reason: "The run has been silent for 30 minutes, and no Gateway is running.",
		}
	}
}

func failLaunch(tx *board.Tx, card *board.Card) (*board.Card, error) {
	const reason = "The Gateway ended before the worker began."
	card, err := tx.Block(board.BlockParams{
		Target: board.Target{ID: card.ID}, WithReason: board.WithReason{Reason: reason},
	})
	if err != nil {
		return nil, err
	}
	return tx.Change(card, board.ChangeOptions{}, func(next *board.Card) error {
		launch := next.Metadata.Automation.Launch
		launch.Phase, launch.FailedAt, launch.Reason = "failed", tx.Now, reason
		return nil
	})
}
