//go:build !windows

package owner

import (
	"io/fs"
	"syscall"
)

// IDs returns the user and group that own a file, where the system has such numbers.
func IDs(info fs.FileInfo) (uid, gid int, ok bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0, false
	}
	return int(stat.Uid), int(stat.Gid), true
}
