package workboard

import (
	"errors"
	"math"
	"slices"
)

const positionGap = 1000

// Place is [Tx.Move] to a spot among the unarchived cards of a status: just before the input's
// beforeId, or else last. Positions are whole numbers, so where none is free the cards that follow move down.
func (tx *Tx) Place(in Input) (*Card, error) {
	card, err := tx.Changeable(in)
	if err != nil {
		return nil, err
	}
	var c checker
	status := c.choice(in, "status", Statuses, card.Status)
	if c.err != nil {
		return nil, c.err
	}
	column, err := tx.Cards(Filter{Statuses: []string{status}, Unarchived: true, Summary: true, Where: "id != ?", Args: []any{card.ID}})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(column, func(other *Card) bool { return other.ID == in.Text("beforeId") })
	if at < 0 {
		at = len(column)
	}
	position := freePosition(column[:at], column[at:])
	card, err = tx.Change(card, How{Holds: status != card.Status}, func(next *Card) error {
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
		card, err := tx.Changeable(Input{"id": summary.ID})
		if err == nil {
			_, err = tx.Change(card, How{}, func(next *Card) error { next.Position = position; return nil })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Holds gives the statuses to which a card cannot move now, each with the reason.
func (tx *Tx) Holds(card *Card) (map[string]string, error) {
	holds, next := map[string]string{}, *card
	for _, next.Status = range Statuses {
		if next.Status == card.Status {
			continue
		}
		err := tx.checkHolds(card, &next)
		if refusal, refused := errors.AsType[*Refusal](err); refused {
			holds[next.Status] = refusal.Message
		} else if err != nil {
			return nil, err
		}
	}
	return holds, nil
}

// DiagnosticsByCard is [Tx.Diagnostics] without the cards themselves.
func (tx *Tx) DiagnosticsByCard() (map[string][]Diagnostic, error) {
	found, _, err := tx.diagnose()
	return found, err
}
