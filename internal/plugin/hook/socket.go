package hook

import (
	"errors"
	"net"
	"os"
	"time"
)

// socket is where the stand-ins reach this process. Each process has its own.
type socket struct {
	path     string
	listener *net.UnixListener
}

// connections yields each one until the socket is closed.
func (s *socket) connections(yield func(*net.UnixConn) bool) {
	for {
		conn, err := s.listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(10 * time.Millisecond) // out of descriptors, for now
		case !yield(conn):
			return
		}
	}
}

func (s *socket) close() {
	_ = errors.Join(s.listener.Close(), os.Remove(s.path)) // the next process removes what is left
}
