package folder

import (
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/hostpath"
)

// isRacy reports whether an entry was touched so shortly before a look that a second write could leave the same stamp.
func isRacy(stamp checkpoint.Stamp, look time.Time) bool {
	return stamp.Touched > look.Add(-hostpath.Tick(stamp.Touched)).UnixNano()
}

// distrusted makes the next visit read a racy file again. Its listing has its time negated, which no file's matches.
func distrusted(state checkpoint.State, look time.Time) checkpoint.State {
	if isRacy(state.Stamp, look) {
		state.Stamp.Touched = -state.Stamp.Touched
	}
	return state
}

// plain undoes distrusted.
func plain(state checkpoint.State) checkpoint.State {
	state.Stamp.Touched = max(state.Stamp.Touched, -state.Stamp.Touched)
	return state
}
