package folder

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

func volumeKindOf(dir *os.File) volumeKind {
	defer runtime.KeepAlive(dir)
	var info unix.Statfs_t
	_ = unix.Fstatfs(int(dir.Fd()), &info) // one with no name is like any other
	switch unix.ByteSliceToString(info.Fstypename[:]) {
	case "apfs", "hfs":
		return local
	case "devfs", "autofs":
		return synthetic
	}
	return shared
}
