//go:build unix

package container

import (
	"io/fs"
	"runtime"
	"syscall"
)

func ownerOf(info fs.FileInfo) (uid, gid uint32) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Uid, stat.Gid
	}
	return 0, 0
}

// passesOnGroup reports whether a new folder gets its parent's group, as it always does on macOS.
func passesOnGroup(parent fs.FileInfo) bool {
	return runtime.GOOS != "linux" || parent.Mode()&fs.ModeSetgid != 0
}
