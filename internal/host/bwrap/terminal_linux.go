package bwrap

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Terminal makes a terminal in the sandbox's own /dev/pts, so that it has a name there, as one of the host's would
// not. The command gets the slave. The caller closes both.
func (s *Sandbox) Terminal() (master, slave *os.File, err error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY | unix.O_CLOEXEC
	near, err := unix.Openat(int(s.terminals.Fd()), "ptmx", flags|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("make a terminal: %w", err)
	}
	master = os.NewFile(uintptr(near), "terminal")
	err = unix.IoctlSetPointerInt(near, unix.TIOCSPTLCK, 0)
	if err != nil {
		_ = master.Close()
		return nil, nil, fmt.Errorf("unlock a terminal: %w", err)
	}
	far, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(near), unix.TIOCGPTPEER, flags)
	if errno != 0 {
		_ = master.Close()
		return nil, nil, fmt.Errorf("open a terminal: %w", errno)
	}
	return master, os.NewFile(far, "terminal"), nil
}
