package checkpoint

import "golang.org/x/sys/unix"

// toPass opens a directory that may be entered but not listed.
const toPass = unix.O_PATH

func blockBytes(disk *unix.Statfs_t) int64 { return int64(disk.Frsize) } //nolint:unconvert // 32 bits on some machines
