package ops

import (
	"context"
	"fmt"
	"math"

	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/workboard"
)

type startResult struct {
	dispatch.Start
	Card *workboard.Card `json:"card"`
}

// Dispatcher starts and follows workers as this caller. It does not check the caller's scope.
func (s *Session) Dispatcher() dispatch.Dispatcher {
	return dispatch.Dispatcher{Location: s.Location, Board: s.Board(), Caller: s.Caller, PathMap: s.PathMap, Offline: s.Offline, Note: s.Note}
}

func dispatchOperations() []Operation {
	return []Operation{
		{
			Name: "workboard.cards.start", Scope: Write, Params: "id! provider model", Run: startCard,
			Summary: "Start a card's worker on the Gateway, if the gate allows it",
		},
		{
			Name: "workboard.cards.dispatch", Scope: Write, Params: "boardId",
			Summary: "Run the data pass, and start up to three ready cards that the gate allows",
			Run: func(ctx context.Context, s *Session, in workboard.Input) (any, error) {
				if in.Has("maxStarts") {
					return nil, &workboard.Refusal{Message: "only workboard.cards.dispatchWithOptions takes maxStarts"}
				}
				return dispatchCards(ctx, s, in)
			},
		},
		{
			Name: "workboard.cards.dispatchWithOptions", Scope: Write, Params: "boardId maxStarts", Run: dispatchCards,
			Summary: "Dispatch, with another limit on the number of starts",
		},
	}
}

func passOptions(in workboard.Input) (dispatch.Options, error) {
	starts, _ := in["maxStarts"].(float64)
	if in.Has("maxStarts") && (starts < 1 || starts != math.Trunc(starts)) {
		return dispatch.Options{}, &workboard.Refusal{Message: "maxStarts must be a whole number above 0"}
	}
	return dispatch.Options{Board: in.Text("boardId"), MaxStarts: int(min(starts, math.MaxInt32/2))}, nil
}

func dispatchCards(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	options, err := passOptions(in)
	if err != nil {
		return nil, err
	}
	report, err := s.Dispatcher().Pass(ctx, options)
	if err != nil && report != nil {
		return nil, fmt.Errorf("the pass ended early, with %d started: %w", len(report.Started), err)
	}
	if err != nil {
		return nil, err
	}
	return report.Result, nil
}

func startCard(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	model := in.Text("model")
	if provider := in.Text("provider"); provider != "" {
		model = provider + "/" + model
	}
	d := s.Dispatcher()
	outcome, err := d.Start(ctx, in.Text("id"), model)
	if err != nil {
		return nil, err
	}
	if outcome.Outcome != dispatch.Started {
		return nil, &workboard.Refusal{Message: outcome.Why()}
	}
	card, err := d.Card(ctx, outcome.CardID)
	return startResult{Start: outcome.Start(), Card: card}, err
}
