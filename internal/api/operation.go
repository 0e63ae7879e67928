// Package api is the one table of operations behind RPC, MCP, the command line and the web page.
package api

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
)

// Operation is one thing that a caller can do.
type Operation struct {
	Name    string // as the Gateway's method, such as workboard.cards.move
	Scope   string
	Summary string

	params  reflect.Type
	omitted []string
	// exclusive keeps other calls of this process waiting. A change to flows needs that.
	exclusive bool
	run       func(ctx context.Context, s *Session, params any) (any, error)
}

var table = sync.OnceValue(func() []Operation {
	return slices.Concat(
		cardOperations(), workflowOperations(), dispatchOperations(), attachmentOperations(), boardOperations(),
		notificationOperations(), flowReadOperations(), flowOperations(), viewOperations(), workerOperations(),
		reviewOperations(),
	)
})

// All lists every operation.
func All() []Operation { return slices.Clone(table()) }

// Find looks an operation up by name.
func Find(name string) (Operation, bool) {
	all := table()
	if at := slices.IndexFunc(all, func(op Operation) bool { return op.Name == name }); at >= 0 {
		return all[at], true
	}
	return Operation{}, false
}

// Parameters describes the operation's parameter struct.
func (op Operation) Parameters(audience param.Audience) []param.Param {
	return param.Without(param.Describe(op.params, audience), op.omitted...)
}

// Without leaves fields of the parameter struct out of the operation's description.
func (op Operation) Without(names ...string) Operation {
	op.omitted = slices.Concat(op.omitted, names)
	return op
}

// Define makes an operation whose parameters are the struct P, with the tags of [param.Param].
// Its result is for [board.Marshal].
func Define[P, R any](scope, name string, run func(context.Context, *Session, P) (R, error), summary string) Operation {
	return define(scope, name, run, summary, func(object param.Object) (P, error) { return param.Decode[P](object), nil })
}

func define[P, R any](
	scope, name string,
	run func(context.Context, *Session, P) (R, error),
	summary string,
	decode func(param.Object) (P, error),
) Operation {
	op := Operation{Name: name, Scope: scope, Summary: summary, params: reflect.TypeFor[P]()}
	op.run = func(ctx context.Context, s *Session, given any) (_ any, err error) {
		var params P
		switch given := given.(type) {
		case nil:
		case param.Object:
			params, err = decode(given)
		case P:
			params = given
		default:
			err = fmt.Errorf("%s takes a %T, and not a %T", name, params, given)
		}
		if err != nil {
			return nil, err
		}
		return run(ctx, s, params)
	}
	return op
}

// Step is a method of [board.Tx], or a function like one.
type Step[P, R any] = func(*board.Tx, P) (R, error)

// OnBoard makes an operation of a step. It is one transaction, which can write only if its scope does.
func OnBoard[P, R any](scope, name string, step Step[P, R], summary string) Operation {
	return Define(scope, name, func(ctx context.Context, s *Session, in P) (result R, err error) {
		transact := s.Board().Write
		if scope == Read {
			transact = s.Board().Read
		}
		err = transact(ctx, func(tx *board.Tx) (err error) {
			result, err = step(tx, in)
			return err
		})
		return result, err
	}, summary)
}

// CardResult is the result of most operations.
type CardResult struct {
	Card *board.Card `json:"card"`
}

// OnCard makes an operation of a step that writes a card.
func OnCard[P any](name string, step Step[P, *board.Card], summary string) Operation {
	return OnBoard(Write, name, mapResult(step, func(card *board.Card) CardResult { return CardResult{card} }), summary)
}

// mapResult puts what a step returns into the shape of the Gateway's result.
func mapResult[P, T, R any](step Step[P, T], shape func(T) R) Step[P, R] {
	return func(tx *board.Tx, in P) (result R, err error) {
		value, err := step(tx, in)
		if err != nil {
			return result, err
		}
		return shape(value), nil
	}
}
