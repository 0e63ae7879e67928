package exact

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Open opens a path in one step, and fails if there is a symbolic link on the way.
func Open(path string, flags uint64) (int, error) {
	how := unix.OpenHow{Flags: flags | unix.O_NOFOLLOW | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	for {
		fd, err := unix.Openat2(unix.AT_FDCWD, path, &how)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// Missing reports whether an error of [Open] means that nothing is at that very path.
func Missing(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)
}

// Stat describes what an open folder has under a name, or with no name the descriptor itself.
func Stat(fd int, name string) (unix.Statx_t, error) {
	const flags = unix.AT_EMPTY_PATH | unix.AT_SYMLINK_NOFOLLOW | unix.AT_NO_AUTOMOUNT
	var stat unix.Statx_t
	err := unix.Statx(fd, name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME|unix.STATX_MNT_ID, &stat)
	return stat, err
}

// Born is when a file was made, in Unix nanoseconds, or 0 if the file system does not keep that.
func Born(stat unix.Statx_t) int64 {
	if stat.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec)
}
