//go:build unix

package statedir

import (
	"os"
	"syscall"
)

// OpenElsewhere reports whether another process holds a lock on a database, as any does that has
// it open in WAL mode. It writes nothing, so it suits a damaged file. This process must not have
// the file open in SQLite, whose locks the closing would drop.
func OpenElsewhere(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
}
