package board

import (
	"context"
	"errors"
	"sync"
)

// questions keeps the config and the policy out of the write lock. A transaction only notes what
// it would ask the actor's [Stamper]. It is then rolled back, and run again with the answers.
type questions struct {
	stamper func() (Stamper, error)
	waiting map[string]func(Stamper) (any, error)
	answers map[string]answer
}

type answer struct {
	value any
	err   error
}

var errUnanswered = errors.New("the caller's authority has not been asked yet")

func newQuestions(ctx context.Context, actor Actor) *questions {
	return &questions{
		stamper: sync.OnceValues(func() (Stamper, error) { return actor.Stamper(ctx) }),
		waiting: map[string]func(Stamper) (any, error){},
		answers: map[string]answer{},
	}
}

// ask gives the answer to a question, which its name and subject identify. Until that is known it
// gives the stand-in, so that one run finds all the questions. No such run is committed.
func ask[T any](tx *Tx, name string, subject any, standIn T, question func(Stamper) (T, error)) (T, error) {
	encoded, err := Marshal(subject)
	if err != nil {
		return standIn, err
	}
	key := name + string(encoded)
	known, found := tx.questions.answers[key]
	if !found {
		tx.questions.waiting[key] = func(a Stamper) (any, error) { return question(a) }
		return standIn, nil
	}
	value, _ := known.value.(T)
	return value, known.err
}

// settle repeats a transaction until it has no question left.
func (q *questions) settle(transact func() error) error {
	for {
		if err := transact(); len(q.waiting) == 0 {
			return err
		}
		stamper, err := q.stamper()
		if err != nil {
			return err
		}
		for key, question := range q.waiting {
			value, err := question(stamper)
			q.answers[key] = answer{value, err}
		}
		clear(q.waiting)
	}
}
