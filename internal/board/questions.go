package board

import (
	"context"
	"errors"
	"sync"
)

// questions keeps the config and the policy out of the write lock. A transaction only notes what
// it would ask the actor's [Authority]. It is then rolled back, and run again with the answers.
type questions struct {
	authority func() (Authority, error)
	waiting   map[string]func(Authority) (any, error)
	answers   map[string]answer
}

type answer struct {
	value any
	err   error
}

var errUnanswered = errors.New("the caller's authority has not been asked yet")

func newQuestions(ctx context.Context, actor Actor) *questions {
	return &questions{
		authority: sync.OnceValues(func() (Authority, error) { return actor.Authority(ctx) }),
		waiting:   map[string]func(Authority) (any, error){},
		answers:   map[string]answer{},
	}
}

// ask gives the answer to a question, which its name and subject identify. Until that is known it
// gives the stand-in, so that one run finds all the questions. No such run is committed.
func ask[T any](tx *Tx, name string, subject any, standIn T, question func(Authority) (T, error)) (T, error) {
	encoded, err := Marshal(subject)
	if err != nil {
		return standIn, err
	}
	key := name + string(encoded)
	known, found := tx.questions.answers[key]
	if !found {
		tx.questions.waiting[key] = func(a Authority) (any, error) { return question(a) }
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
		authority, err := q.authority()
		if err != nil {
			return err
		}
		for key, question := range q.waiting {
			value, err := question(authority)
			q.answers[key] = answer{value, err}
		}
		clear(q.waiting)
	}
}
