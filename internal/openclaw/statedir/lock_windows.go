package statedir

import (
	"errors"
	"syscall"
)

const errSharingViolation = syscall.Errno(32)

// OpenElsewhere reports whether a database is open, by asking to read it without sharing.
func OpenElsewhere(path string) bool {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	file, err := syscall.CreateFile(name, syscall.GENERIC_READ, 0, nil, syscall.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = syscall.CloseHandle(file)
	}
	return errors.Is(err, errSharingViolation)
}
