package board

import "fmt"

// Refusal is an operation that the board's rules or limits do not allow.
type Refusal struct {
	Message string
	// Cause has the parts of the message, if it is about one parameter or one card.
	Cause Cause
}

// Cause lets a surface put a refusal in its own words.
type Cause struct {
	Code      string `json:"code,omitempty"`
	Parameter string `json:"parameter,omitempty"`
	CardID    string `json:"cardId,omitempty"`
	// Problem is what the message says of the parameter or the card, such as "is not claimed".
	Problem string `json:"problem,omitempty"`
}

// Values of [Cause.Code].
const (
	CodeRequired  = "parameter.required"
	CodeInvalid   = "parameter.invalid"
	CodeCardState = "card.state"
	CodeNoCard    = "card.absent"
)

func (r *Refusal) Error() string { return r.Message }

func refuse(format string, args ...any) error { return &Refusal{Message: fmt.Sprintf(format, args...)} }

func refuseCard(id, format string, args ...any) error {
	problem := fmt.Sprintf(format, args...)
	return &Refusal{"card " + id + " " + problem, Cause{Code: CodeCardState, CardID: id, Problem: problem}}
}

func refuseParameter(code, name, format string, args ...any) error {
	problem := fmt.Sprintf(format, args...)
	return &Refusal{name + " " + problem, Cause{Code: code, Parameter: name, Problem: problem}}
}

func missing(name string) error { return refuseParameter(CodeRequired, name, "is required") }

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
