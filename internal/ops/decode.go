package ops

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/flowcontrol"
	"github.com/remit/remit/internal/workboard"
)

// decode refuses a parameter of the wrong type, which would otherwise pass for an absent one.
func decode[P any](in workboard.Input) (typed P, err error) {
	text, err := json.Marshal(map[string]any(in), json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal(text, &typed)
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return typed, fmt.Errorf("%w: %s has the wrong type, or is out of range", flowcontrol.ErrInvalid, wrong.JSONPointer.LastToken())
	} else if err != nil {
		return typed, fmt.Errorf("%w: a value is not UTF-8 text, or not JSON", flowcontrol.ErrInvalid)
	}
	return typed, nil
}
