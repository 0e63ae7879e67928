package hook

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const (
	socketsFolder = "sockets"
	// A younger socket may be about to listen.
	staleAfter  = time.Minute
	ticketBytes = 64
)

var errStranger = errors.New("that is no stand-in of this user")

func openSocket(state statedir.State) (*socket, error) {
	path := state.Path(statedir.RemitDir, socketsFolder)
	if _, err := fileowner.MkdirAll(path); err != nil {
		return nil, err
	}
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	// An address has at most 107 bytes, and the folder's own path may have more.
	short := fmt.Sprintf("/proc/self/fd/%d/", folder.Fd())
	removeStaleSockets(short)
	name := rand.Text()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: short + name})
	if err != nil {
		return nil, fmt.Errorf("no socket could be made in %s: %w", path, err)
	}
	listener.SetUnlinkOnClose(false)
	return &socket{filepath.Join(path, name), listener}, nil
}

// removeStaleSockets removes those of processes that were killed.
func removeStaleSockets(folder string) {
	entries, _ := os.ReadDir(folder) // what is left does no harm
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || time.Since(info.ModTime()) < staleAfter {
			continue
		}
		conn, err := net.Dial("unix", folder+entry.Name())
		if err == nil {
			_ = conn.Close()
		} else if errors.Is(err, unix.ECONNREFUSED) {
			_ = os.Remove(folder + entry.Name())
		}
	}
}

// receive reads a stand-in's one message, which has its ticket, and its input, output and error output.
func receive(conn *net.UnixConn) (ticket string, stdio []*os.File, err error) {
	if !isOwnUser(conn) {
		return "", nil, errStranger
	}
	text, control := make([]byte, ticketBytes), make([]byte, unix.CmsgSpace(3*4))
	n, controlBytes, _, _, err := conn.ReadMsgUnix(text, control)
	if err != nil {
		return "", nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlBytes])
	if err != nil || len(messages) != 1 {
		return "", nil, errStranger
	}
	descriptors, _ := unix.ParseUnixRights(&messages[0]) // a message of another kind has none
	if len(descriptors) != 3 {
		for _, descriptor := range descriptors {
			_ = unix.Close(descriptor)
		}
		return "", nil, errStranger
	}
	for _, descriptor := range descriptors {
		stdio = append(stdio, os.NewFile(uintptr(descriptor), "the stand-in's"))
	}
	return string(text[:n]), stdio, nil
}

func listenAbstract(name string) (*net.UnixListener, error) {
	return net.ListenUnix("unix", &net.UnixAddr{Name: "@" + name})
}

func isOwnUser(conn *net.UnixConn) (own bool) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(descriptor uintptr) {
		peer, err := unix.GetsockoptUcred(int(descriptor), unix.SOL_SOCKET, unix.SO_PEERCRED)
		own = err == nil && int(peer.Uid) == os.Geteuid()
	})
	return own && err == nil
}
