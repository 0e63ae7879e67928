package dispatch

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/param"
)

const unreachedReason = "Taken back from its worker, which may still be running: the Gateway was not reached."

// TakenBack is the result of [Dispatcher.TakeBack].
type TakenBack struct {
	Stopped
	// Unreached says why the Gateway could not be told to end the run, which may therefore go on.
	Unreached string `json:"unreached,omitzero"`
	// Next is what the gate says to a start by the agent that the card was given to.
	Next *Outcome `json:"next,omitzero"`
}

// TakeBack ends a card's run, if it has one, and then its claim. Given an agent of the config, it also assigns the card
// to that one. The card keeps its folder and its authority, so nothing is done unless that agent could then start it.
// A dry run gives that verdict as a result, and not as an error.
func (d Dispatcher) TakeBack(ctx context.Context, id, agent string) (result TakenBack, err error) {
	card, err := d.Card(ctx, id)
	if err != nil {
		return result, err
	}
	result, err = d.rehearseTakeBack(ctx, card, agent)
	if err != nil || d.DryRun {
		return result, err
	}
	if result.Next != nil && result.Next.Outcome == Refused {
		return TakenBack{}, &board.Refusal{Message: fmt.Sprintf(
			"agent %s could not start the card, so nothing was stopped or changed: %s", agent, result.Next.Why())}
	}
	var reason string
	if mayHaveWorker(card) {
		result.Aborted, err = d.abortRun(ctx, card)
		switch {
		case errors.Is(err, gateway.ErrNotRunning):
			result.Unreached, reason = err.Error(), unreachedReason
		case err != nil:
			return TakenBack{}, notStopped(err)
		}
	}
	err = d.Board.Write(ctx, func(tx *board.Tx) (err error) {
		result.Card, err = free(tx, card, agent, reason)
		return err
	})
	return result, notRecorded(result.Aborted, err)
}

// rehearseTakeBack finds what would keep the card from being freed or started, before its run is gone.
func (d Dispatcher) rehearseTakeBack(
	ctx context.Context, card *board.Card, agent string,
) (result TakenBack, err error) {
	var settled string
	err = d.Board.Rehearse(ctx, func(tx *board.Tx) (err error) {
		result.Card, err = free(tx, card, agent, "")
		if err == nil {
			settled, err = tx.SettledStatus(result.Card)
		}
		return err
	})
	if err != nil || agent == "" {
		return result, err
	}
	d.DryRun = true
	s, err := d.newStarter(ctx, "")
	if err != nil {
		return result, err
	}
	defer s.close()
	if found := s.inst.Config.Agent(agent); !found.Listed || found.ID != agent {
		return result, &board.Refusal{Message: fmt.Sprintf("the config has no agent %.80q", agent)}
	}
	s.settledStatus = settled
	next, err := s.start(ctx, result.Card, Outcome{CardID: card.ID, Title: card.Title})
	result.Next = &next
	return result, err
}

func isRunning(card *board.Card) bool {
	return card.Status == "running" || card.Execution != nil && card.Execution.Status == "running"
}

// mayHaveWorker counts a run that still has its claim, since a move of the card does not end that run.
func mayHaveWorker(card *board.Card) bool {
	return (isRunning(card) || card.Metadata.Claim != nil && card.Run() != "") &&
		(card.Session() != "" || card.TaskID != "")
}

// free goes by the card as it was before its run was aborted, for which the Gateway may have blocked it.
func free(tx *board.Tx, before *board.Card, agent, reason string) (*board.Card, error) {
	card, err := tx.Card(before.ID)
	if err != nil || card.Status == "done" && before.Status != "done" { // the worker was quicker
		return card, err
	}
	target := board.Target{ID: card.ID}
	if isRunning(before) || before.Metadata.Claim != nil {
		in := board.ReclaimParams{Target: target, WithReason: board.WithReason{Reason: reason}}
		if before.Status == "running" {
			in.Status = new(param.Verbatim("ready"))
		}
		card, err = tx.Reclaim(in)
	}
	if err != nil || agent == "" {
		return card, err
	}
	in := board.ReassignParams{ReclaimParams: board.ReclaimParams{Target: target}, AgentID: agent}
	if card.Status == "blocked" {
		in.Status = new(param.Verbatim("todo"))
	}
	return tx.Reassign(in)
}
