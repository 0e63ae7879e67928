package board

import (
	"errors"
	"math"
	"slices"
)

const positionGap = 1000

// PlaceParams are those of [Tx.Place].
type PlaceParams struct {
	Target
	WithStatus
	BeforeID string `json:"beforeId" help:"the card that is to follow it; it goes last unless one is given"`
}

// Place is [Tx.Move] to a spot among the cards of a status: just before the card
// beforeId, or else last. Positions are whole numbers, so where none is free the cards that follow move down.
func (tx *Tx) Place(in PlaceParams) (*Card, error) {
	card, err := tx.Changeable(in.Target)
	if err != nil {
		return nil, err
	}
	var c checker
	status := c.status(in.WithStatus, card.Status)
	if c.err != nil {
		return nil, c.err
	}
	column, err := tx.Cards(Filter{Statuses: []string{status}, Summary: true, Where: "id != ?", Args: []any{card.ID}})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(column, func(other *Card) bool { return other.ID == in.BeforeID })
	if at < 0 {
		at = len(column)
	}
	position := freePosition(column[:at], column[at:])
	card, err = tx.Change(card, ChangeOptions{CheckPrerequisites: status != card.Status}, func(next *Card) error {
		next.Status, next.Position = status, position
		return nil
	})
	if err != nil {
		return nil, err
	}
	return card, tx.makeRoom(position, column[at:])
}

func freePosition(before, after []*Card) float64 {
	low := 0.0
	if len(before) > 0 {
		low = math.Floor(before[len(before)-1].Position)
	}
	if len(after) == 0 {
		return low + positionGap
	}
	return max(low+1, math.Floor((low+after[0].Position)/2))
}

// makeRoom moves down those of the following cards that are not yet past a position.
func (tx *Tx) makeRoom(position float64, following []*Card) error {
	for _, summary := range following {
		if summary.Position > position {
			break
		}
		position++
		card, err := tx.Changeable(Target{ID: summary.ID})
		if err != nil {
			return err
		}
		if _, err := tx.Change(card, ChangeOptions{}, func(next *Card) error {
			next.Position = position
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// ForbiddenMoves gives the statuses to which a card cannot move now, each with the reason.
func (tx *Tx) ForbiddenMoves(card *Card) (map[string]string, error) {
	forbidden, next := map[string]string{}, *card
	for _, next.Status = range Statuses {
		if next.Status == card.Status {
			continue
		}
		err := tx.checkPrerequisites(card, &next)
		if refusal, refused := errors.AsType[*Refusal](err); refused {
			forbidden[next.Status] = refusal.Message
		} else if err != nil {
			return nil, err
		}
	}
	return forbidden, nil
}

// MayKeepStatus reports whether the card's parents and schedule allow the status that it has.
func (tx *Tx) MayKeepStatus(card *Card) (bool, error) {
	err := tx.checkPrerequisites(card, card)
	if _, refused := errors.AsType[*Refusal](err); refused {
		return false, nil
	}
	return err == nil, err
}

// DiagnosticsByCard is [Tx.Diagnostics] without the cards themselves.
func (tx *Tx) DiagnosticsByCard() (map[string][]Diagnostic, error) {
	found, _, err := tx.diagnose()
	return found, err
}
