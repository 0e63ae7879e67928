package board

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/param"
)

// SpecifyParams are those of [Tx.Specify].
type SpecifyParams struct {
	Target
	WithSummary
	CardFields
}

// Specify fills in a card that has not been started, as an update would, and moves it to todo.
func (tx *Tx) Specify(in SpecifyParams) (*Card, error) {
	options := ChangeOptions{CheckPrerequisites: true, Event: "specified", patch: &in.CardFields}
	return tx.operate(&in, options, func(next *Card, c *checker) {
		if !slices.Contains([]string{"triage", "backlog", "todo"}, next.Status) {
			c.keep(refuseCard(next.ID, "is %s; only one in triage, backlog or todo can be specified", next.Status))
		}
		next.Status = c.status(in.WithStatus, "todo")
		if next.Status != "todo" {
			c.fail("a specified card goes to todo, and to no other status")
		}
		tx.summarize(next, in.Summary, c)
		in.Metadata = metadataFields{}
		c.err = cmp.Or(c.err, tx.applyPatch(next, in.CardFields))
	})
}

const maxChildren = 20

// DecomposeParams are those of [Tx.Decompose].
type DecomposeParams struct {
	Target
	Children []*childFields `json:"children" required:"yes" flag:"child" requires:"title" without:"status createdByCardId scheduledAt" help:"1 to 20 new cards"`
	WithSummary
	CompleteParent param.Switch `json:"completeParent" help:"false leaves the parent open"`
}

// childFields are those of a new card, and tell apart the ones that it inherits when they are absent or null.
type childFields struct {
	CardFields
	OwnBoard  param.Optional[string] `json:"boardId"`
	OwnTenant param.Optional[string] `json:"tenant"`
	OwnKey    param.Optional[string] `json:"idempotencyKey"`
}

// Decomposed is a card and the children that it was split into.
type Decomposed struct {
	Parent   *Card   `json:"parent"`
	Children []*Card `json:"children"`
}

// Decompose creates a card's children with the actor's authority, and completes the card unless
// completeParent is false.
func (tx *Tx) Decompose(in DecomposeParams) (Decomposed, error) {
	parent, err := tx.Changeable(in.Target)
	if err != nil {
		return Decomposed{}, err
	}
	parent.redactIn(&in)
	if len(in.Children) == 0 || len(in.Children) > maxChildren {
		return Decomposed{}, refuse("children must list from 1 to %d cards", maxChildren)
	}
	var children []*Card
	ids := param.List{Given: true}
	for i, fields := range in.Children {
		child, err := tx.createChild(parent, fields, i+1, in.ClaimToken)
		if err != nil {
			return Decomposed{}, fmt.Errorf("child %d: %w", i+1, err)
		}
		children, ids.Items = append(children, child), append(ids.Items, child.ID)
		tx.Now++ // siblings in one position are listed and dispatched by age, so in the order given
	}
	tx.Now -= int64(len(children))
	finish := tx.Complete
	if in.CompleteParent == param.Off {
		finish = tx.recordChildren
	}
	parent, err = finish(CompleteParams{
		Target: Target{ID: parent.ID, ClaimToken: in.ClaimToken}, WithSummary: in.WithSummary, CreatedCardIDs: ids,
	})
	if err != nil {
		return Decomposed{}, err
	}
	parent, err = tx.Change(parent, ChangeOptions{Event: "decomposed"}, func(*Card) error { return nil })
	return Decomposed{parent, children}, err
}

func (tx *Tx) createChild(parent *Card, given *childFields, number int, token ClaimToken) (*Card, error) {
	if given == nil {
		return nil, refuse("it must be an object")
	}
	automation := parent.Metadata.Automation
	key := derivedKey(automation.IdempotencyKey, number)
	in := CreateParams{CardFields: given.CardFields, Parents: param.List{Items: []string{parent.ID}}, ClaimToken: token}
	in.BoardID, in.Tenant = given.OwnBoard.Or(automation.BoardID), given.OwnTenant.Or(automation.Tenant)
	in.IdempotencyKey, in.CreatedByCardID = given.OwnKey.Or(key), parent.ID
	child, err := tx.Create(in)
	if err != nil || slices.Contains(child.Parents(), parent.ID) {
		return child, err
	}
	// The idempotency key gave a card that was there already.
	return tx.link(parent.ID, child.ID, token, true)
}

func (tx *Tx) recordChildren(in CompleteParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{CheckPrerequisites: true}, func(next *Card, c *checker) {
		if next.Status == "triage" || next.Status == "backlog" {
			next.Status = "todo"
		}
		c.outcome(&next.Metadata.Automation, outcomeFields{Summary: in.Summary, CreatedCardIDs: in.CreatedCardIDs})
	})
}
