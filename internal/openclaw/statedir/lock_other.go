//go:build !linux

package statedir

import (
	"errors"
	"os"
	"syscall"
)

// alive has no start time to compare, so a reused process id counts as the owner.
func (o LockOwner) alive() bool {
	process, err := os.FindProcess(o.PID)
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func ownStartTime() *int64 { return nil }
