//go:build unix

package container

import (
	"time"

	"golang.org/x/sys/unix"
)

// linkedAt is when the symlink at path was made or moved, and zero for anything else. Unlike the
// time of modification, this one cannot be set back.
func linkedAt(path string) time.Time {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFLNK {
		return time.Time{}
	}
	return time.Unix(stat.Ctim.Unix())
}
