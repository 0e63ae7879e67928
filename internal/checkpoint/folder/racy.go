package folder

import (
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// distrusted makes the next visit read a file again if it was touched so shortly before a look that a second write
// could leave the same stamp. Its listing has its time negated, which no file's matches.
func distrusted(state checkpoint.State, look time.Time) checkpoint.State {
	tick := 50 * time.Millisecond
	if state.Stamp.Touched%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second // the file system's clock is coarse
	}
	if state.Stamp.Touched > look.Add(-tick).UnixNano() {
		state.Stamp.Touched = -state.Stamp.Touched
	}
	return state
}

// plain undoes distrusted.
func plain(state checkpoint.State) checkpoint.State {
	state.Stamp.Touched = max(state.Stamp.Touched, -state.Stamp.Touched)
	return state
}
