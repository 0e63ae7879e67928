//go:build unix

package hostpath

import (
	"io/fs"
	"syscall"
)

//nolint:unconvert,gosec // the fields' types differ by system
func identify(_ string, info fs.FileInfo) (id FileID, names uint64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return FileID{}, 1
	}
	return FileID{uint64(stat.Dev), uint64(stat.Ino)}, uint64(stat.Nlink)
}
