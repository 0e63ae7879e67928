//go:build !linux

package bwrap

import (
	"context"
	"os"
)

// Sandbox exists only on Linux.
type Sandbox struct{}

// Start fails, since only Linux has bubblewrap.
func Start(context.Context, *Layout) (*Sandbox, error) { return nil, otherSystem() }

// Run fails, since only Linux has bubblewrap.
func (*Sandbox) Run(context.Context, Command) (int, error) { return 0, otherSystem() }

// Terminal fails, since only Linux has bubblewrap.
func (*Sandbox) Terminal() (master, slave *os.File, err error) { return nil, nil, otherSystem() }

// Close does nothing.
func (*Sandbox) Close() {}

// Probe says that only Linux has bubblewrap.
func Probe(context.Context) *Obstacle { return otherSystem() }

// ProbeAs says that only Linux has bubblewrap.
func ProbeAs(context.Context, int, int) *Obstacle { return otherSystem() }

func otherSystem() *Obstacle {
	return &Obstacle{
		Cause:   OtherSystem,
		Message: "remit's sandbox is built on bubblewrap, which only Linux has",
		Fix:     useDocker,
	}
}
