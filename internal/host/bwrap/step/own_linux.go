package step

import (
	"fmt"
	"maps"
	"sync"

	"golang.org/x/sys/unix"
)

// ownSockets are the files on which this very sandbox has listened. Another command of the session has the same
// folders, and could hand over descriptors that outlast its grants.
type ownSockets struct {
	mu sync.Mutex
	// Each file stays open, so that no later one gets its inode.
	files map[fileID]int
}

type fileID struct{ device, inode uint64 }

// identify also says whether the file still has a name.
func identify(file int) (id fileID, named bool) {
	var stat unix.Stat_t
	err := unix.Fstat(file, &stat)
	return fileID{uint64(stat.Dev), stat.Ino}, err == nil && stat.Nlink > 0 //nolint:unconvert // 32 bits on MIPS
}

func (o *ownSockets) has(file int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	id, _ := identify(file)
	_, found := o.files[id]
	return found
}

// add takes over the descriptor, and lets go of the files that have been removed.
func (o *ownSockets) add(file int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.DeleteFunc(o.files, func(_ fileID, old int) bool {
		_, named := identify(old)
		if !named {
			_ = unix.Close(old)
		}
		return !named
	})
	id, _ := identify(file)
	o.files[id] = file
}

// listensAt starts a socket listening, and proves that a file leads to it. The name may have changed hands since the
// bind, and only a connection tells who is behind it. No other waits yet, so the server never sees this one.
func listensAt(socket, file int) bool {
	kind, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_TYPE)
	if err != nil || unix.Listen(socket, 1) != nil {
		return false
	}
	probe, err := unix.Socket(unix.AF_UNIX, kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(probe)
	if connectTo(probe, file) != nil {
		return false
	}
	// A process outside the sandbox has the id 0 in it.
	peer, err := unix.GetsockoptUcred(probe, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || peer.Pid == 0 {
		return false
	}
	if accepted, _, err := unix.Accept4(socket, unix.SOCK_CLOEXEC); err == nil {
		_ = unix.Close(accepted)
	}
	return true
}

// connectTo reaches the very file that has been checked, whatever has its name by now.
func connectTo(socket, file int) error {
	return unix.Connect(socket, &unix.SockaddrUnix{Name: fmt.Sprintf("/proc/self/fd/%d", file)})
}
