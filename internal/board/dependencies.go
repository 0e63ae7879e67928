package board

import (
	"cmp"
	"slices"
)

// DependencyParams are those of [Tx.LinkDependency].
type DependencyParams struct {
	ParentID string `json:"parentId" required:"yes" names:"card" help:"the card that must be done first"`
	ChildID  string `json:"childId" required:"yes" names:"card" help:"the card that waits"`
	ClaimToken
}

// LinkDependency makes one card wait for another, and gives the settled child.
func (tx *Tx) LinkDependency(in DependencyParams) (*Card, error) {
	return tx.link(in.ParentID, in.ChildID, in.ClaimToken, false)
}

// link takes a new child's status at its word: only a claim or a run makes that one active.
func (tx *Tx) link(parentID, childID string, token ClaimToken, newChild bool) (*Card, error) {
	if parentID == childID {
		return nil, refuse("a dependency needs a parentId and a different childId")
	}
	parent, parentErr := tx.Card(parentID)
	child, childErr := tx.Card(childID)
	if err := cmp.Or(parentErr, childErr); err != nil {
		return nil, err
	}
	err := cmp.Or(tx.mayChange(parent, token), tx.mayChange(child, token), tx.mayDepend(parent, child, newChild))
	if err != nil {
		return nil, err
	}
	join := func(card *Card, kind, target string) (*Card, error) {
		return tx.Change(card, ChangeOptions{}, func(next *Card) error {
			if slices.Contains(next.linked(kind), target) {
				return nil
			}
			return next.Metadata.addLink(Link{ID: newID(), Type: kind, CreatedAt: tx.Now, TargetCardID: target})
		})
	}
	if _, err := join(parent, "child", child.ID); err != nil {
		return nil, err
	}
	child, err = join(child, "parent", parent.ID)
	if err != nil {
		return nil, err
	}
	return tx.Settle(child)
}

func (tx *Tx) mayDepend(parent, child *Card, newChild bool) error {
	if child.Status == "done" || child.Status == "blocked" {
		if done, err := tx.allDone(append(child.Parents(), parent.ID)); err != nil || !done {
			return cmp.Or(err, refuseCard(child.ID, "is %s, so it cannot have a parent that is not done", child.Status))
		}
	}
	attempting := slices.ContainsFunc(child.Metadata.Attempts, func(a Attempt) bool { return a.Status == "running" })
	if child.Metadata.Claim != nil || child.execution().Status == "running" || attempting ||
		!newChild && (child.Status == "running" || child.Status == "review") {
		return refuseCard(child.ID, "is being worked on, so it cannot get a new parent")
	}
	var cycle bool
	err := tx.conn.QueryRowContext(tx.ctx, `
		WITH RECURSIVE ancestors (id) AS (
			SELECT ? UNION
			SELECT target_card_id FROM workboard_card_links JOIN ancestors ON card_id = ancestors.id WHERE type = 'parent')
		SELECT EXISTS (SELECT 1 FROM ancestors WHERE id = ?)`, parent.ID, child.ID).Scan(&cycle)
	if cycle {
		return refuse("card %s already waits for card %s, so this would be a cycle", parent.ID, child.ID)
	}
	return err
}

// allDone counts a card that no longer exists as not done.
func (tx *Tx) allDone(ids []string) (done bool, err error) {
	if len(ids) == 0 {
		return true, nil
	}
	const query = `SELECT NOT EXISTS (SELECT 1 FROM json_each(?) AS wanted
		WHERE NOT EXISTS (SELECT 1 FROM workboard_cards AS card WHERE card.id = wanted.value AND card.status = 'done'))`
	err = tx.conn.QueryRowContext(tx.ctx, query, jsonList(ids)).Scan(&done)
	return done, err
}

// Settle moves a waiting card to the status that its schedule and its parents call for.
// A card that is already there is not written.
func (tx *Tx) Settle(card *Card) (*Card, error) {
	status, err := tx.SettledStatus(card)
	if err != nil || status == card.Status {
		return card, err
	}
	return tx.Change(card, ChangeOptions{}, func(next *Card) error {
		next.Status = status
		return nil
	})
}

// SettledStatus is the status that [Tx.Settle] would give a card.
func (tx *Tx) SettledStatus(card *Card) (string, error) {
	at, parents := card.Metadata.Automation.ScheduledAt, card.Parents()
	waiting := slices.Contains(waitingStatuses, card.Status)
	switch {
	case card.Archived(), !waiting, card.Status == "scheduled" && at == 0:
		return card.Status, nil
	case at > tx.Now:
		return "scheduled", nil
	case len(parents) == 0 && card.Status != "scheduled":
		return card.Status, nil
	}
	return tx.dueStatus(card)
}

// dueStatus is that of a waiting card which no schedule holds back.
func (tx *Tx) dueStatus(card *Card) (string, error) {
	done, err := tx.allDone(card.Parents())
	if done {
		return "ready", nil
	}
	return "todo", err
}
