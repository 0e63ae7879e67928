// Package step is a sandbox's process 1. It waits for one command, proves the mounts, restricts itself, starts the
// command, and ends when nothing of that is left. Its keeper is the process outside that started the sandbox.
//
// Any program that imports this package becomes the step if it is started under [PathPrefix]. That happens while the
// package is initialised, which is before the heavy ones as long as it imports neither net, regexp nor JSON.
package step

import "errors"

const (
	// PathPrefix begins the path at which a sandbox has the program.
	PathPrefix = "/dev/remit-"
	// Socket is the descriptor on which the step hears its keeper.
	Socket = 3
)

// ErrChanged says that a mount is not the one that was planned.
var ErrChanged = errors.New("changed while the sandbox was being made")

// Check says what a sandbox must have mounted at a path.
type Check struct {
	Path string
	// The file of the host. Both are zero for a tmpfs, which has the permissions in Mode.
	Device, Inode uint64
	Tmpfs         bool
	Mode          uint32
	ReadOnly      bool
	// Private is for a folder of the session's own.
	Private bool
	// Optional is for what the host may have removed meanwhile.
	Optional bool
}
