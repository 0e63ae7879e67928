//go:build unix

package checkout

import "golang.org/x/sys/unix"

// changedAt is when a file last changed, which a worker cannot set back as it can the time of modification.
func changedAt(path string) int64 {
	var info unix.Stat_t
	_ = unix.Lstat(path, &info) // a file that has gone shows in the next comparison
	return info.Ctim.Nano()
}
