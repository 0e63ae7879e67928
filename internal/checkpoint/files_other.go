//go:build unix && !linux

package checkpoint

import "golang.org/x/sys/unix"

const toPass = toList

func blockBytes(disk *unix.Statfs_t) int64 { return int64(disk.Bsize) }
