package folder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/hostpath"
)

// kernel is one inotify instance. It does not use fsnotify, which hands events over from a goroutine, so that nobody
// can tell when all that came before a moment have arrived.
type kernel struct {
	events  int
	table   int // the table of mounts, which can be polled for a change
	mounted map[mount]bool
	buffer  []byte
}

type mount struct {
	id, major, minor int
	point, root      string
}

// Reading makes none of these. A write through a mapping is told only when the file is closed.
const watchedEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MODIFY | unix.IN_CLOSE_WRITE |
	unix.IN_ATTRIB | unix.IN_MOVE_SELF | unix.IN_DELETE_SELF

// maxWatches bounds the kernel's memory, of which each watch holds about a KiB.
const maxWatches = 100_000

// openKernel takes a quarter of the user's watches at most, so that editors and build tools keep theirs.
func openKernel() (_ *kernel, limit int) {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	allowed, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil {
		allowed = 8192 // the lowest default
	}
	k := &kernel{buffer: make([]byte, 64<<10)}
	var errEvents, errTable error
	k.events, errEvents = unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	k.table, errTable = unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if errEvents != nil || errTable != nil {
		k.close()
		return nil, 0
	}
	k.readMounts()
	return k, min(allowed/4, maxWatches)
}

func (k *kernel) close() {
	_ = unix.Close(k.events)
	_ = unix.Close(k.table)
}

// watch gives the id that a directory has already, if it has one.
func (k *kernel) watch(dir *os.File) (id watchID, added bool) {
	defer runtime.KeepAlive(dir)
	// Without IN_MASK_ADD the mask of a watch is cleared for a moment, in which events are lost.
	const mask = watchedEvents | unix.IN_ONLYDIR | unix.IN_EXCL_UNLINK | unix.IN_MASK_ADD
	n, err := unix.InotifyAddWatch(k.events, "/proc/self/fd/"+strconv.Itoa(int(dir.Fd())), mask)
	return watchID(n), err == nil
}

func (k *kernel) unwatch(id watchID) {
	_, _ = unix.InotifyRmWatch(k.events, uint32(id)) // it has ended already if the directory is gone
}

// drain reports all that happened before it was called.
func (k *kernel) drain(w *Watcher) {
	polled := [...]unix.PollFd{{Fd: int32(k.events), Events: unix.POLLIN}, {Fd: int32(k.table), Events: unix.POLLPRI}}
	_, err := unix.Poll(polled[:], 0)
	if err != nil || polled[1].Revents != 0 {
		w.remounted(k.readMounts())
	}
	if err == nil && polled[0].Revents == 0 {
		return
	}
	// Only what is queued now is read, or a busy writer could hold the look up for ever.
	queued, err := unix.IoctlGetUint32(k.events, unix.TIOCINQ)
	for left := int(queued); err == nil && left > 0; {
		var n int
		n, err = unix.Read(k.events, k.buffer)
		left -= n
		report(w, k.buffer[:max(n, 0)])
	}
	if err != nil && !errors.Is(err, unix.EAGAIN) {
		w.overflowed()
	}
}

func report(w *Watcher, events []byte) {
	order := binary.NativeEndian
	for len(events) >= unix.SizeofInotifyEvent {
		id, mask := watchID(order.Uint32(events)), order.Uint32(events[4:])
		end := unix.SizeofInotifyEvent + int(order.Uint32(events[12:]))
		switch {
		case mask&unix.IN_Q_OVERFLOW != 0:
			w.overflowed()
		case mask&unix.IN_IGNORED != 0:
			w.ended(id)
		default:
			w.named(id, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")))
		}
		events = events[end:]
	}
}

// readMounts gives the points at which the table has changed.
func (k *kernel) readMounts() (changed []string) {
	table, err := hostpath.ReadMounts()
	if err != nil {
		return []string{"/"}
	}
	earlier := k.mounted
	k.mounted = map[mount]bool{}
	for _, info := range table {
		m := mount{info.ID, info.Major, info.Minor, info.Mountpoint, info.Root}
		k.mounted[m] = true
		if !earlier[m] {
			changed = append(changed, m.point)
		}
		delete(earlier, m)
	}
	for m := range earlier {
		changed = append(changed, m.point)
	}
	return changed
}

func (k *kernel) mountPoints() []string {
	points := make([]string, 0, len(k.mounted))
	for m := range k.mounted {
		points = append(points, m.point)
	}
	return points
}
