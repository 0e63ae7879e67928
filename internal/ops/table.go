package ops

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/workboard"
)

// All lists every operation.
func All() []Operation {
	return slices.Concat(cardOperations(), workflowOperations(), dispatchOperations(), attachmentOperations(), boardOperations(), notificationOperations(),
		flowReadOperations(), flowOperations(), viewOperations(), workerOperations(), reviewOperations())
}

// step is an operation of the card store.
type step[T any] = func(*workboard.Tx, workboard.Input) (T, error)

// onBoard makes the method workboard.NAME of a step. It is one transaction, which can write only if its scope does.
func onBoard[T any](scope, name string, run step[T], params, summary string) Operation {
	return Operation{
		Name: "workboard." + name, Scope: scope, Summary: summary, Params: params,
		Run: func(ctx context.Context, s *Session, in workboard.Input) (any, error) {
			transact := s.Board().Write
			if scope == Read {
				transact = s.Board().Read
			}
			var result T
			if err := transact(ctx, func(tx *workboard.Tx) (err error) {
				result, err = run(tx, in)
				return err
			}); err != nil {
				return nil, err
			}
			return result, nil
		},
	}
}

// giving puts what a step returns into the shape of the Gateway's result.
func giving[T, R any](run step[T], shape func(T) R) step[R] {
	return func(tx *workboard.Tx, in workboard.Input) (result R, err error) {
		value, err := run(tx, in)
		if err == nil {
			result = shape(value)
		}
		return result, err
	}
}

// onCard makes the method workboard.cards.NAME of a step that writes a card.
func onCard(name string, run step[*workboard.Card], params, summary string) Operation {
	return onBoard(Write, "cards."+name, giving(run, func(card *workboard.Card) CardResult { return CardResult{card} }), params, summary)
}
