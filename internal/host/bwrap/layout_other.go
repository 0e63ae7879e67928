//go:build !linux

package bwrap

import (
	"errors"

	"github.com/remit/remit/internal/input"
)

var errNoMounts = errors.New("remit's sandbox needs Linux")

// Lay fails on this system.
func Lay(input.Walls) (*Layout, error) { return nil, errNoMounts }

// Reserve fails on this system.
func (l *Layout) Reserve() (release func(), err error) { return nil, errNoMounts }

// Breached finds nothing on this system, where no sandbox starts.
func (l *Layout) Breached() (path string) { return "" }
