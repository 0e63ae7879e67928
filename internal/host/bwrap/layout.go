package bwrap

import (
	"slices"
	"sync/atomic"

	"github.com/remit/remit/internal/host/bwrap/step"
	"github.com/remit/remit/internal/input"
)

// ErrChanged is returned by [Sandbox.Run] and [Layout.Reserve] when the disk is no longer as [Lay] saw it. A new layout
// may succeed.
var ErrChanged = step.ErrChanged

// Layout is how one sandbox's walls are mounted, given the disk of one moment.
type Layout struct {
	walls input.Walls
	args  []string
	// The index in args at which /dev is there and can still be added to.
	devOpen  int
	writable []string
	checks   []Check
	points   []point
	watches  []watch
	network  bool
	// What [Layout.Reserve] last put at the points, by their paths on the host.
	reserved atomic.Pointer[map[string]file]
}

// Check says what a sandbox must have mounted at a path.
type Check = step.Check

// point is something that must be on the host before bubblewrap starts, which would otherwise make it by name.
type point struct {
	path   string
	kind   fileKind
	target string
	life   pointLife
}

type pointLife int

const (
	// A placeholder goes when no command needs it any more.
	placeholder pointLife = iota
	// A lasting point stays, as those of Docker do.
	lasting
	// A private point stays in a session's own folder, and pushes aside whatever has its name.
	private
)

// watch is a path whose guard would be lost if another file took its place.
type watch struct {
	path string
	was  file
	// Whether it may be removed, as long as nothing takes its place.
	mayGo bool
}

// file is what one name on the host stands for.
type file struct {
	kind          fileKind
	device, inode uint64
	// When it was made, which tells it from an earlier file with the same inode.
	born int64
	// Where a symbolic link leads.
	target string
	// Whether remit made it, or will, to mount something on.
	standIn bool
	// Whether it is a folder that root can search only by its capabilities.
	closed bool
	// Whether this user owns it, and can therefore change its permissions.
	own bool
}

type fileKind int

const (
	notThere fileKind = iota
	// A folder on the way cannot be searched, so nothing is known.
	barred
	symlink
	folder
	regular
	// A socket, a FIFO or a device.
	special
)

func (f file) mountable() bool { return f.kind == folder || f.kind == regular || f.kind == special }

// pending reports whether the file gets its identity only from [Layout.Reserve].
func (f file) pending() bool { return f.standIn && f.inode == 0 }

func (f file) exists() bool { return f.kind != notThere && f.kind != barred }

// Args are bubblewrap's arguments for the mounts. A mount before them may be covered, and one after them has nowhere
// to go, so the caller's own must lie directly in /dev, the one folder that no grant can take.
func (l *Layout) Args(inDev ...string) []string {
	return slices.Concat(l.args[:l.devOpen], inDev, l.args[l.devOpen:])
}

// Writable lists the paths at and below which a command can write, apart from /dev and /proc.
func (l *Layout) Writable() []string { return l.writable }

// Network reports whether the sandbox shares the host's network.
func (l *Layout) Network() bool { return l.network }

// Equal reports whether two layouts give the same sandbox, of the very same files.
func (l *Layout) Equal(other *Layout) bool {
	sameSource := func(a, b Check) bool { return a.Device == b.Device && a.Inode == b.Inode }
	return l.network == other.network && slices.Equal(l.args, other.args) &&
		slices.EqualFunc(l.checks, other.checks, sameSource) && slices.Equal(l.watches, other.watches)
}

// Checks are for the step inside to verify, once the layout is reserved.
func (l *Layout) Checks() []Check {
	checks := slices.Clone(l.checks)
	for i, check := range checks {
		if !check.Tmpfs && check.Inode == 0 {
			made := l.reservedAt(check.Path)
			checks[i].Device, checks[i].Inode = made.device, made.inode
		}
	}
	return checks
}

// Reserves reports whether [Layout.Reserve] has anything to do.
func (l *Layout) Reserves() bool { return len(l.points) > 0 }

func (l *Layout) reservedAt(path string) file {
	reserved := l.reserved.Load()
	if reserved == nil {
		return file{}
	}
	return (*reserved)[path]
}
