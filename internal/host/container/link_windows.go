package container

import (
	"os"
	"time"
)

// linkedAt is when the symlink or junction at path was made, and zero for anything else.
func linkedAt(path string) time.Time {
	info, err := os.Lstat(path)
	if _, notLink := os.Readlink(path); err != nil || notLink != nil {
		return time.Time{}
	}
	return info.ModTime()
}
