package api

import (
	"context"
	"fmt"
	"math"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/param"
)

type startResult struct {
	dispatch.Start
	Card *board.Card `json:"card"`
}

// Dispatcher starts and follows workers as this caller. It does not check the caller's scope.
func (s *Session) Dispatcher() dispatch.Dispatcher {
	return dispatch.Dispatcher{
		Location: s.Location, Board: s.Board(), Caller: s.Caller, PathMap: s.PathMap, Offline: s.Offline, Note: s.Note,
	}
}

func dispatchOperations() []Operation {
	return []Operation{
		Define(Write, "workboard.cards.start", startCard, "Start a card's worker on the Gateway, if the gate allows it"),
		Define(Write, "workboard.cards.dispatch", dispatchThree,
			"Run the data pass, and start up to three ready cards that the gate allows").Without("maxStarts"),
		Define(
			Write, "workboard.cards.dispatchWithOptions", dispatchCards, "Dispatch, with another limit on the number of starts",
		),
	}
}

type passParams struct {
	board.OnBoard
	MaxStarts param.Number `json:"maxStarts" help:"how many workers to start at most; 3 unless given"`
}

func (in passParams) options() (dispatch.Options, error) {
	starts := in.MaxStarts.Value
	if in.MaxStarts.Given && (starts < 1 || starts != math.Trunc(starts)) {
		return dispatch.Options{}, &board.Refusal{Message: "maxStarts must be a whole number above 0"}
	}
	return dispatch.Options{Board: in.BoardID, MaxStarts: int(min(starts, math.MaxInt32/2))}, nil
}

func dispatchThree(ctx context.Context, s *Session, in passParams) (any, error) {
	if in.MaxStarts.Given {
		return nil, &board.Refusal{Message: "only workboard.cards.dispatchWithOptions takes maxStarts"}
	}
	return dispatchCards(ctx, s, in)
}

func dispatchCards(ctx context.Context, s *Session, in passParams) (any, error) {
	options, err := in.options()
	if err != nil {
		return nil, err
	}
	options.ResultOnly = true
	report, err := s.Dispatcher().Pass(ctx, options)
	if err != nil && report != nil {
		return nil, fmt.Errorf("the pass ended early, with %d started: %w", len(report.Started), err)
	}
	if err != nil {
		return nil, err
	}
	return report.Result, nil
}

type startParams struct {
	board.CardID
	Provider string `json:"provider" help:"the provider of the worker's model"`
	Model    string `json:"model" help:"the worker's model"`
}

func startCard(ctx context.Context, s *Session, in startParams) (any, error) {
	model := in.Model
	if in.Provider != "" {
		model = in.Provider + "/" + model
	}
	d := s.Dispatcher()
	outcome, err := d.Start(ctx, in.ID, model)
	if err != nil {
		return nil, err
	}
	if outcome.Outcome != dispatch.Started {
		return nil, &board.Refusal{Message: outcome.Why()}
	}
	card, err := d.Card(ctx, outcome.CardID)
	return startResult{Start: outcome.Start(), Card: card}, err
}
