//go:build !linux

package hook

import (
	"errors"
	"net"
	"os"

	"github.com/remit/remit/internal/openclaw/statedir"
)

var errNeedsLinux = errors.New("the sandbox back end remit needs Linux; give the agent a Docker sandbox")

func openSocket(statedir.State) (*socket, error) { return nil, errNeedsLinux }

func receive(*net.UnixConn) (string, []*os.File, error) { return "", nil, errNeedsLinux }

func listenAbstract(string) (*net.UnixListener, error) { return nil, errNeedsLinux }

func isOwnUser(*net.UnixConn) bool { return false }
