package workboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Specify fills in a card that has not been started, as an update would, and moves it to todo.
func (tx *Tx) Specify(in Input) (*Card, error) {
	return tx.operate(in, How{Holds: true, Event: "specified", Patch: in}, func(next *Card, in Input, c *checker) {
		if !slices.Contains([]string{"triage", "backlog", "todo"}, next.Status) {
			c.fail("card %s is %s; only one in triage, backlog or todo can be specified", next.ID, next.Status)
		}
		if c.choice(in, "status", Statuses, "todo") != "todo" {
			c.fail("a specified card goes to todo, and to no other status")
		}
		tx.summarize(next, in, c)
		patch := maps.Clone(in)
		patch["status"], patch["metadata"] = "todo", nil
		c.err = cmp.Or(c.err, tx.applyPatch(next, patch))
	})
}

const maxChildren = 20

// Decomposed is a card and the children that it was split into.
type Decomposed struct {
	Parent   *Card   `json:"parent"`
	Children []*Card `json:"children"`
}

// Decompose creates a card's children with the actor's authority, and completes the card unless
// completeParent is false.
func (tx *Tx) Decompose(in Input) (Decomposed, error) {
	parent, err := tx.Changeable(in)
	if err != nil {
		return Decomposed{}, err
	}
	in = parent.withoutToken(in)
	wanted, _ := in["children"].([]any)
	if len(wanted) == 0 || len(wanted) > maxChildren {
		return Decomposed{}, refuse("children must list from 1 to %d cards", maxChildren)
	}
	var children []*Card
	var ids []any
	for i, item := range wanted {
		child, err := tx.createChild(parent, asInput(item), i+1, in["token"])
		if err != nil {
			return Decomposed{}, fmt.Errorf("child %d: %w", i+1, err)
		}
		children, ids = append(children, child), append(ids, child.ID)
		tx.Now++ // siblings in one position are listed and dispatched by age, so in the order given
	}
	tx.Now -= int64(len(children))
	finish := tx.Complete
	if in["completeParent"] == false {
		finish = tx.recordChildren
	}
	parent, err = finish(Input{"id": parent.ID, "token": in["token"], "summary": in["summary"], "createdCardIds": ids})
	if err == nil {
		parent, err = tx.Change(parent, How{Event: "decomposed"}, func(*Card) error { return nil })
	}
	if err != nil {
		return Decomposed{}, err
	}
	return Decomposed{parent, children}, nil
}

func (tx *Tx) createChild(parent *Card, given Input, number int, token any) (*Card, error) {
	if given == nil {
		return nil, refuse("it must be an object")
	}
	automation := parent.Metadata.Automation
	inherited := Input{"boardId": automation.BoardID, "tenant": automation.Tenant}
	if key := fmt.Sprintf("%s:child:%d", automation.IdempotencyKey, number); automation.IdempotencyKey != "" && length(key) <= 160 {
		inherited["idempotencyKey"] = key
	}
	in := maps.Clone(given)
	for key, value := range inherited {
		if in[key] == nil {
			in[key] = value
		}
	}
	in["parents"], in["createdByCardId"], in["token"] = []any{parent.ID}, parent.ID, token
	child, err := tx.Create(in)
	if err != nil || slices.Contains(child.Parents(), parent.ID) {
		return child, err
	}
	// The idempotency key gave a card that was there already.
	return tx.link(parent.ID, child.ID, in, true)
}

func (tx *Tx) recordChildren(in Input) (*Card, error) {
	return tx.operate(in, How{Holds: true}, func(next *Card, in Input, c *checker) {
		if next.Status == "triage" || next.Status == "backlog" {
			next.Status = "todo"
		}
		c.outcome(&next.Metadata.Automation, in)
	})
}
