//go:build unix

package checkout

import (
	"time"

	"golang.org/x/sys/unix"
)

// changedAt is when a file last changed, which a worker cannot set back as it can the time of modification.
func changedAt(path string) int64 {
	var info unix.Stat_t
	_ = unix.Lstat(path, &info) // a file that has gone shows in the next comparison
	return info.Ctim.Nano()
}

// ClockBase is the time at which the system's steady clock began. It moves when the wall clock is set.
func ClockBase() time.Time {
	var steady unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &steady) // without it, the clock always seems to have been set
	return time.Now().UTC().Add(-time.Duration(steady.Nano()))
}
