package step

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// listener is the descriptor on which a seccomp filter asks about system calls. See seccomp_unotify(2).
type listener int

// question is the kernel's seccomp_notif. Its thread waits for the answer, unless a signal comes.
type question struct {
	id        uint64
	thread    uint32
	_         uint32
	call      int32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// answer is the kernel's seccomp_notif_resp.
type answer struct {
	id     uint64
	_      int64
	result int32
	flags  uint32
}

// letThrough has the kernel make the call. By then another thread may have changed what its arguments point to.
var letThrough = answer{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}

// outcome is that of a call which the step has made, or refuses.
func outcome(err error) answer {
	errno, ok := errors.AsType[unix.Errno](err)
	if err != nil && !ok {
		errno = unix.EPERM
	}
	return answer{result: -int32(errno)}
}

// addFilter filters the calls of this thread, and of all that it starts.
func addFilter(filter []byte, flags uintptr) (listener, error) {
	program := unix.SockFprog{
		Len: uint16(len(filter) / unix.SizeofSockFilter), Filter: (*unix.SockFilter)(unsafe.Pointer(&filter[0])),
	}
	made, _, errno := unix.Syscall(
		unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)),
	)
	return listener(made), asError(errno)
}

func (l listener) control(request uintptr, argument unsafe.Pointer) error {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), request, uintptr(argument))
	return asError(errno)
}

func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

func (l listener) next() (q question, err error) {
	err = l.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&q))
	return q, err
}

// isOpen proves that the question's thread was the same all along.
func (l listener) isOpen(q question) bool {
	return l.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&q.id)) == nil
}

func (l listener) reply(q question, a answer) {
	a.id = q.id
	_ = l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&a)) // the thread may have stopped waiting
}

func (q question) inProc(name string) string { return fmt.Sprintf("/proc/%d/%s", q.thread, name) }

// isClosed reports whether the system forbids looking into the thread, as Yama, SELinux or a container may.
func (q question) isClosed() bool {
	copied, err := q.descriptor(0)
	if err == nil {
		_ = unix.Close(copied)
	}
	_, reading := q.memory(0, 1)
	err = errors.Join(err, reading)
	return errors.Is(err, os.ErrPermission) || errors.Is(err, unix.ENOSYS)
}

// descriptor gives a copy of the one that an argument names.
func (q question) descriptor(argument int) (int, error) {
	owner, err := unix.PidfdOpen(int(q.thread), unix.PIDFD_THREAD)
	if errors.Is(err, unix.EINVAL) {
		owner, err = q.process()
	}
	if err != nil {
		return 0, err
	}
	defer unix.Close(owner)
	return unix.PidfdGetfd(owner, int(int32(q.arguments[argument])), 0)
}

// process stands for the thread before Linux 6.9. It has no descriptors once its first thread has ended.
func (q question) process() (int, error) {
	status, err := os.ReadFile(q.inProc("status"))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte("\nTgid:\t"))
	digits, _, _ := bytes.Cut(rest, []byte("\n"))
	id, err := strconv.Atoi(string(digits))
	if err != nil {
		return 0, err
	}
	return unix.PidfdOpen(id, 0)
}

// memory gives a copy of what an argument points to.
func (q question) memory(argument, size int) ([]byte, error) {
	data := make([]byte, size)
	into := unix.Iovec{Base: &data[0]}
	into.SetLen(size)
	from := unix.RemoteIovec{Base: uintptr(q.arguments[argument]), Len: size}
	read, err := unix.ProcessVMReadv(int(q.thread), []unix.Iovec{into}, []unix.RemoteIovec{from}, 0)
	if err == nil && read < size {
		err = unix.EFAULT
	}
	return data, err
}
