package bwrap

import (
	"encoding/gob"
	"errors"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// The keeper and the step take turns on one socket:
//
//	keeper: plan
//	step:   descriptors of its own process and of /dev/pts, once it is ready
//	keeper: the three standard descriptors, then an order
//	step:   a report before it starts the command, and one when nothing of the command is left
//
// The step ends the command as soon as the keeper closes its side, or dies.

// plan is what the step knows before there is a command.
type plan struct {
	Checks   []Check
	Writable []string
	// The version of Landlock to use, or 0.
	Landlock int
}

type order struct {
	Argv, Env []string
	Dir       string
	Terminal  bool
}

type report struct {
	// Why the command is not started.
	Refusal string
	// Whether the refusal is an [ErrChanged].
	Changed bool
	Exit    int
}

// refused is the error that a report stands for.
type refused report

func (r refused) Error() string { return r.Refusal }

func (r refused) Is(target error) bool { return r.Changed && target == ErrChanged }

// wire carries gob, which unlike JSON keeps arguments and paths that are not UTF-8.
type wire struct {
	*net.UnixConn
	*gob.Encoder
	*gob.Decoder
}

// newWire takes over one end of a socket pair.
func newWire(end *os.File) (*wire, error) {
	defer end.Close()
	conn, err := net.FileConn(end)
	if err != nil {
		return nil, err
	}
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(unix.ENOTSOCK, conn.Close())
	}
	return &wire{socket, gob.NewEncoder(socket), gob.NewDecoder(socket)}, nil
}

func (w *wire) sendDescriptors(descriptors ...int) error {
	_, _, err := w.WriteMsgUnix([]byte{0}, unix.UnixRights(descriptors...), nil)
	return err
}

// receiveDescriptors returns exactly count descriptors, which no child inherits.
func (w *wire) receiveDescriptors(count int) ([]int, error) {
	control := make([]byte, unix.CmsgSpace(4*count))
	_, size, _, _, err := w.ReadMsgUnix(make([]byte, 1), control)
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

func closeAll(descriptors []int) {
	for _, descriptor := range descriptors {
		_ = unix.Close(descriptor)
	}
}
