package policy

import (
	"github.com/go-json-experiment/json"
)

// Key is a place in OpenClaw's config: object keys as strings, array indexes as numbers.
type Key []any

// UnmarshalJSON keeps array indexes as int.
func (k *Key) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, (*[]any)(k)); err != nil {
		return err
	}
	for i, step := range *k {
		if index, ok := step.(float64); ok {
			(*k)[i] = int(index)
		}
	}
	return nil
}
