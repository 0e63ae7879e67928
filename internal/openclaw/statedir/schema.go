package statedir

import (
	"errors"
	"fmt"
)

// ErrNewer is returned by [CheckSchema].
var ErrNewer = errors.New("written by a newer OpenClaw")

// CheckSchema refuses a database whose schema is of a later version than the newest that remit knows.
func CheckSchema(version, newest int) error {
	if version > newest {
		return fmt.Errorf("%w: its schema is version %d, and remit knows up to %d", ErrNewer, version, newest)
	}
	return nil
}
