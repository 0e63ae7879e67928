package checkout

import (
	"time"

	"golang.org/x/sys/unix"
)

func bornAt(path string) int64 {
	var info unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &info)
	if err != nil || info.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return time.Unix(info.Btime.Sec, int64(info.Btime.Nsec)).UnixNano()
}
