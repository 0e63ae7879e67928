package board

import "fmt"

// Refusal is an operation that the board's rules or limits do not allow.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// Conflict is a write to a card that has changed since the caller read it.
type Conflict struct{ Current *Card }

func (c *Conflict) Error() string {
	return fmt.Sprintf("card %s has changed since it was read; read it again", c.Current.ID)
}

func (tx *Tx) conflict(id string) error {
	current, err := tx.Card(id)
	if err != nil {
		return err
	}
	return &Conflict{current}
}
