package step

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/exact"
)

// Sockets keep a command from the host's Unix sockets where Landlock cannot. No filter can read an address, and one
// that the step had only checked could still be swapped. So the step makes every connection itself, from copies.
type Sockets struct {
	// Asking is a filter that puts each new Unix socket, each listen and each connect to the step.
	Asking []byte
	// Refusing allows no Unix socket. It is for a machine on which something else already answers a filter.
	Refusing []byte
	// OwnNetwork says that no abstract name is the host's.
	OwnNetwork bool
}

// switchboard connects a command's sockets.
type switchboard struct {
	listener
	ownNetwork bool
	// private has the ids of the mounts that are the session's own, where no service of the host listens.
	private map[uint64]bool
	own     ownSockets
}

// guard holds for this thread and for the command. The mounts must have been verified.
func (s Sockets) guard(checks []Check) error {
	if s.Asking == nil {
		return nil
	}
	board := &switchboard{
		ownNetwork: s.OwnNetwork, private: map[uint64]bool{}, own: ownSockets{files: map[fileID]int{}},
	}
	for _, check := range checks {
		if check.Private {
			// It stays open, so that no later mount gets its id.
			_, mount, err := openOnMount(check.Path)
			if err != nil {
				return fmt.Errorf("open %s: %w", check.Path, err)
			}
			board.private[mount] = true
		}
	}
	// Go now makes its threads from another one, so they do not inherit the filter that they answer.
	runtime.LockOSThread()
	var err error
	board.listener, err = addFilter(s.Asking, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	if err == nil {
		go board.serve()
	} else if _, err := addFilter(s.Refusing, 0); err != nil {
		return fmt.Errorf("filter the sandbox's sockets: %w", err)
	}
	return nil
}

func (b *switchboard) serve() {
	// This is settled once, as no connect may go through unseen while the sandbox has a Unix socket.
	var settled, blind bool
	for {
		q, err := b.next()
		if errors.Is(err, unix.EINTR) || errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			panic(err) // the sandbox ends with the step
		}
		if !settled {
			settled, blind = true, q.isClosed()
		}
		switch {
		case q.call == unix.SYS_CONNECT && !blind:
			go func() { b.reply(q, outcome(asIfFirst(b.connect(q)))) }()
		case q.call == unix.SYS_LISTEN && !blind:
			b.noteListener(q)
			b.reply(q, letThrough)
		case q.call == unix.SYS_SOCKET && blind:
			b.reply(q, outcome(unix.EACCES))
		default:
			b.reply(q, letThrough)
		}
	}
}

// asIfFirst is for a call that a signal interrupted. The kernel repeats it, though the step may have made it already.
func asIfFirst(err error) error {
	switch {
	case errors.Is(err, unix.EISCONN):
		return nil
	case errors.Is(err, unix.EALREADY):
		return unix.EINPROGRESS
	}
	return err
}

const familyBytes, maxAddressBytes = 2, 128

func (b *switchboard) connect(q question) error {
	socket, err := q.descriptor(0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	size := int(int32(q.arguments[2]))
	if size < familyBytes || size > maxAddressBytes {
		return unix.EINVAL
	}
	address, err := q.memory(1, size)
	if err != nil {
		return err
	}
	if !b.isOpen(q) {
		return unix.EINTR
	}
	name := address[familyBytes:]
	switch {
	case binary.NativeEndian.Uint16(address) != unix.AF_UNIX || len(name) == 0:
	case name[0] != 0:
		path, _, _ := bytes.Cut(name, []byte{0})
		return b.connectToFile(q, socket, string(path))
	case !b.ownNetwork:
		return unix.EACCES
	}
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])),
		uintptr(len(address)))
	return asError(errno)
}

func (b *switchboard) connectToFile(q question, socket int, path string) error {
	file, err := b.openPrivate(q, path)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	if !b.own.has(file) {
		return unix.ECONNREFUSED // as for a file that a dead server has left, which programs then replace
	}
	return connectTo(socket, file)
}

// noteListener leaves any error to the command's own call, which follows.
func (b *switchboard) noteListener(q question) {
	socket, err := q.descriptor(0)
	if err != nil {
		return
	}
	defer unix.Close(socket)
	name, _ := unix.Getsockname(socket)
	address, isUnix := name.(*unix.SockaddrUnix)
	if !isUnix {
		return
	}
	file, err := b.openPrivate(q, address.Name)
	switch {
	case err != nil:
	case !b.own.has(file) && listensAt(socket, file):
		b.own.add(file)
	default:
		_ = unix.Close(file)
	}
}

// openPrivate opens what the question's thread means by a path, if that lies in a folder of the session's own.
func (b *switchboard) openPrivate(q question, path string) (int, error) {
	if !strings.HasPrefix(path, "/") {
		path = q.inProc("cwd/" + path)
	} else if rest, ok := strings.CutPrefix(path, "/proc/self/"); ok {
		path = q.inProc(rest)
	}
	file, mount, err := openOnMount(path)
	if err == nil && !b.private[mount] {
		_ = unix.Close(file)
		return 0, unix.EACCES
	}
	return file, err
}

// openOnMount follows links.
func openOnMount(path string) (file int, mount uint64, err error) {
	file, err = unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, 0, err
	}
	stat, err := exact.Stat(file, "")
	if err != nil {
		_ = unix.Close(file)
	}
	return file, stat.Mnt_id, err
}
