package step

import (
	"encoding/gob"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Plan is what the step knows before there is a command.
type Plan struct {
	Checks   []Check
	Writable []string
	// The version of Landlock to use, or 0.
	Landlock int
	Sockets  Sockets // zero from [LandlockSockets] on
}

// Order is the command.
type Order struct {
	Argv, Env []string
	Dir       string
	Terminal  bool
}

// Report is the step's answer to an order.
type Report struct {
	// Why the command is not started, and whether that is an [ErrChanged].
	Refusal string
	Changed bool
	Exit    int
}

// Err is the refusal, if there is one.
func (r Report) Err() error {
	if r.Refusal == "" {
		return nil
	}
	return refused(r)
}

type refused Report

func (r refused) Error() string { return r.Refusal }

func (r refused) Is(target error) bool { return r.Changed && target == ErrChanged }

// Wire is one end of the socket on which the keeper and the step take turns:
//
//	keeper: a Plan
//	step:   descriptors of its own process and of /dev/pts, once it is ready
//	keeper: the three standard descriptors, then an Order
//	step:   a Report before it starts the command, and one when nothing of the command is left
//
// The step ends the command as soon as the keeper stops sending, or dies. The messages are gob, which unlike JSON
// keeps arguments and paths that are not UTF-8.
type Wire struct {
	*os.File
	*gob.Encoder
	*gob.Decoder
}

// NewWire takes over a blocking socket.
func NewWire(socket int) *Wire {
	file := os.NewFile(uintptr(socket), "socket")
	return &Wire{file, gob.NewEncoder(file), gob.NewDecoder(file)}
}

// Shutdown is shutdown(2). Unlike Close, it wakes a call that is waiting on the socket.
func (w *Wire) Shutdown(how int) {
	_ = w.use(func(socket int) error { return unix.Shutdown(socket, how) })
}

// SendDescriptors leaves the descriptors open.
func (w *Wire) SendDescriptors(descriptors ...int) error {
	return w.use(func(socket int) error {
		return unix.Sendmsg(socket, []byte{0}, unix.UnixRights(descriptors...), nil, unix.MSG_NOSIGNAL)
	})
}

// ReceiveDescriptors returns exactly count descriptors, which no child inherits.
func (w *Wire) ReceiveDescriptors(count int) ([]int, error) {
	control := make([]byte, unix.CmsgSpace(4*count))
	var size int
	err := w.use(func(socket int) (err error) {
		_, size, _, _, err = unix.Recvmsg(socket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
		return err
	})
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return nil, io.ErrUnexpectedEOF
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(descriptors) != count {
		closeAll(descriptors)
		return nil, io.ErrUnexpectedEOF
	}
	return descriptors, nil
}

// use keeps the socket from being closed during the call.
func (w *Wire) use(call func(socket int) error) error {
	raw, err := w.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(socket uintptr) { err = call(int(socket)) })
	return errors.Join(closed, err)
}

func closeAll(descriptors []int) {
	for _, descriptor := range descriptors {
		_ = unix.Close(descriptor)
	}
}
