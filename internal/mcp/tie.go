package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/remit/remit/internal/workboard"
)

// tie keeps a worker to its own card and to the children that it creates. A nil tie allows everything.
type tie struct {
	card string
	// created holds the children's ids. The board cannot say who made a card: it gives createdByCardId
	// to any card with one parent, such as a deployment that an operator queued behind the worker's.
	created sync.Map
}

func (t *tie) reaches(ids ...string) error {
	if t == nil {
		return nil
	}
	for _, id := range ids {
		if _, created := t.created.Load(id); !created && id != t.card {
			return t.refuse(fmt.Sprintf("card %q is neither that card nor a child that it created", id))
		}
	}
	return nil
}

func (t *tie) refuse(why string) error {
	return fmt.Errorf("this worker is tied to card %s, and %s", t.card, why)
}

// onSameBoard keeps an operation from taking its card to another board.
func (t *tie) onSameBoard(run cardOperation) cardOperation {
	return func(tx *tx, in workboard.Input) (*workboard.Card, error) {
		if t == nil || !in.Has("boardId") {
			return run(tx, in)
		}
		before, err := tx.Card(in.Text("id"))
		if err != nil {
			return nil, err
		}
		card, err := run(tx, in)
		if err == nil && card.Board() != before.Board() {
			err = t.refuse("it cannot move a card to another board")
		}
		return card, err
	}
}

// create makes a tied worker's new card a child of its own, unless it names parents within its reach.
func (t *tie) create(tx *tx, in workboard.Input) (*workboard.Card, error) {
	if t == nil {
		return tx.Create(in)
	}
	own, err := tx.Card(t.card)
	if err != nil {
		return nil, err
	}
	parents, _ := in["parents"].([]any)
	if len(parents) == 0 {
		parents = []any{own.ID}
	}
	creator := cmp.Or(in.Text("createdByCardId"), own.ID)
	for _, id := range append([]any{creator}, parents...) {
		if err := t.reaches(strings.TrimSpace(fmt.Sprint(id))); err != nil {
			return nil, err
		}
	}
	in["parents"], in["createdByCardId"] = parents, creator
	in["boardId"], in["tenant"] = cmp.Or(in.Text("boardId"), own.Board()), cmp.Or(in.Text("tenant"), own.Metadata.Automation.Tenant)
	card, err := tx.Create(in)
	if err != nil {
		return nil, err
	}
	return card, t.adopt(tx, card)
}

// adopt brings new children within reach. Its refusal undoes the transaction that made them.
func (t *tie) adopt(tx *tx, children ...*workboard.Card) error {
	if t == nil {
		return nil
	}
	own, err := tx.Card(t.card)
	if err != nil {
		return err
	}
	for _, child := range children {
		switch {
		case child.Board() != own.Board():
			return t.refuse("its children stay on board " + own.Board())
		case tx.Created(child):
			t.created.Store(child.ID, true)
		case t.reaches(child.ID) != nil:
			return t.refuse("the idempotency key belongs to card " + child.ID + ", which it did not create")
		}
	}
	return nil
}
