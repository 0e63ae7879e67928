package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
)

// confinement keeps a worker to its own card and to the children that it creates. A nil one allows everything.
type confinement struct {
	card string
	// created holds the children's ids. The board cannot say who made a card: it gives createdByCardId
	// to any card with one parent, such as a deployment that an operator queued behind the worker's.
	created sync.Map
}

func (t *confinement) reaches(ids ...string) error {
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

func (t *confinement) refuse(why string) error {
	return fmt.Errorf("this worker is tied to card %s, and %s", t.card, why)
}

// admit refuses a change that names a card beyond the worker's reach.
func (t *confinement) admit(arguments param.Object) error {
	for _, name := range []string{"id", "parentId", "childId"} {
		if id, given := arguments[name].(string); given {
			if err := t.reaches(strings.TrimSpace(id)); err != nil {
				return err
			}
		}
	}
	return nil
}

// specify keeps the card on its board.
func (t *confinement) specify(tx *tx, in board.SpecifyParams) (*board.Card, error) {
	before, err := tx.Card(in.ID)
	if err != nil {
		return nil, err
	}
	card, err := tx.Specify(in)
	if err == nil && t != nil && card.Board() != before.Board() {
		return nil, t.refuse("it cannot move a card to another board")
	}
	return card, err
}

func (t *confinement) decompose(tx *tx, in board.DecomposeParams) (board.Decomposed, error) {
	result, err := tx.Decompose(in)
	if err != nil {
		return result, err
	}
	return result, t.adopt(tx, result.Children...)
}

// create makes a tied worker's new card a child of its own, unless it names parents within its reach.
func (t *confinement) create(tx *tx, in board.CreateParams) (*board.Card, error) {
	if t == nil {
		return tx.Create(in)
	}
	own, err := tx.Card(t.card)
	if err != nil {
		return nil, err
	}
	if len(in.Parents.Items) == 0 {
		in.Parents.Items = []string{own.ID}
	}
	in.CreatedByCardID = cmp.Or(in.CreatedByCardID, own.ID)
	if err := cmp.Or(t.reaches(in.CreatedByCardID), t.reaches(in.Parents.Items...)); err != nil {
		return nil, err
	}
	in.BoardID, in.Tenant = cmp.Or(in.BoardID, own.Board()), cmp.Or(in.Tenant, own.Metadata.Automation.Tenant)
	card, err := tx.Create(in)
	if err != nil {
		return nil, err
	}
	return card, t.adopt(tx, card)
}

// adopt brings new children within reach. Its refusal undoes the transaction that made them.
func (t *confinement) adopt(tx *tx, children ...*board.Card) error {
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
