//go:build !linux

package cell

import (
	"errors"
	"os"

	"github.com/remit/remit/internal/host/bwrap"
)

// No sandbox starts on this system, so nothing is ever relayed.

type untilOver struct{ file, over *os.File }

func (untilOver) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (*streams) relayTerminal(*bwrap.Sandbox) error { return errors.ErrUnsupported }

func inBackground(*os.File) bool { return false }
