//go:build unix

package container

import (
	"io/fs"
	"runtime"
)

// passesOnGroup reports whether a new folder gets its parent's group, as it always does on macOS.
func passesOnGroup(parent fs.FileInfo) bool {
	return runtime.GOOS != "linux" || parent.Mode()&fs.ModeSetgid != 0
}
