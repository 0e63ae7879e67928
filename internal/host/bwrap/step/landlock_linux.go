package step

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The first versions of Landlock that can do each job.
const (
	// Version 1 would forbid moving a file to another folder, and 2 cannot keep a file from being emptied.
	LandlockWrites = 3
	// Before this one, it takes [Sockets] to keep a command from the host's Unix sockets.
	LandlockSockets = 9
)

// KernelLandlock is the version of Landlock that this kernel has, or 0.
func KernelLandlock() int {
	version, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
}

// restrict forbids what a read-only mount allows: reaching a socket that the command did not make, writing to a named
// pipe, and opening the command's input anew for writing. A rule holds for all below its folder, so a named pipe in a
// read-only folder stays writable where that lies in a writable one.
func restrict(p Plan, stdio []int) error {
	if p.Landlock < LandlockWrites {
		return nil
	}
	const write = ll.AccessFSWriteFile | ll.AccessFSTruncate
	config := landlock.Config{HandledAccessFS: write | ll.AccessFSRefer}
	if p.Landlock >= LandlockSockets {
		config.HandledAccessFS |= ll.AccessFSResolveUnix
		config.Scoped = ll.ScopeAbstractUnixSocket
	}
	writable := slices.Concat([]string{"/dev", "/proc"}, p.Writable, reopenable(stdio))
	ruleset, flags, err := config.NewRulesetFD(
		landlock.PathAccess(ll.AccessFSRefer, "/"),
		landlock.PathAccess(write, writable...).IgnoreIfMissing(),
	)
	if err == nil {
		// This thread is enough, and waking the others would take time.
		err = ll.LandlockRestrictSelf(ruleset, flags)
		_ = unix.Close(ruleset)
	}
	if err != nil {
		return fmt.Errorf("restrict the sandbox with Landlock: %w", err)
	}
	return nil
}

// reopenable gives the paths of the outputs that need a rule, if /dev/stdout and its like are to work.
func reopenable(stdio []int) (paths []string) {
	for _, descriptor := range stdio {
		flags, err := unix.FcntlInt(uintptr(descriptor), unix.F_GETFL, 0)
		if err == nil && flags&unix.O_ACCMODE != unix.O_RDONLY && hasPath(descriptor) {
			paths = append(paths, fmt.Sprintf("/proc/self/fd/%d", descriptor))
		}
	}
	return paths
}

// hasPath is false for a pipe, a socket and the like, which Landlock neither restricts nor takes a rule for.
func hasPath(descriptor int) bool {
	target, err := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", descriptor))
	return err == nil && strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "/memfd:")
}
