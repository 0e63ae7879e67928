package folder

import (
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// isRacy reports whether an entry was touched so shortly before a look that a second write could leave the same stamp.
func isRacy(stamp checkpoint.Stamp, look time.Time) bool {
	tick := 50 * time.Millisecond
	if stamp.Touched%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second // the file system's clock is coarse
	}
	return stamp.Touched > look.Add(-tick).UnixNano()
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
