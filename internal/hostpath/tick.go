package hostpath

import "time"

// Tick is how long after a change a second one could still get the same time. It takes a file's time in Unix
// nanoseconds, whose last digits give away a file system with a coarse clock.
func Tick(changed int64) time.Duration {
	if changed%int64(10*time.Millisecond) == 0 {
		return 3 * time.Second
	}
	return 50 * time.Millisecond
}
