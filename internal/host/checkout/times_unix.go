//go:build unix

package checkout

import (
	"time"

	"golang.org/x/sys/unix"
)

func stampOf(path string) fileStamp {
	var info unix.Stat_t
	if unix.Lstat(path, &info) != nil {
		return fileStamp{}
	}
	return fileStamp{info.Ino, info.Size, info.Mtim.Nano(), info.Ctim.Nano(), info.Mode&unix.S_IFMT == unix.S_IFDIR}
}

// ClockBase is the time at which the system's steady clock began. It moves when the wall clock is set.
func ClockBase() time.Time {
	var steady unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &steady) // without it, the clock always seems to have been set
	return time.Now().UTC().Add(-time.Duration(steady.Nano()))
}
