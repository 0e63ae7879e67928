package bwrap

import (
	"errors"
	"os"
)

// Command is what a sandbox runs.
type Command struct {
	// The program is looked up inside the sandbox, on the PATH in Env.
	Argv []string
	// The whole environment. Nothing of the keeping process's is added.
	Env []string
	Dir string
	// Nil stands for /dev/null. The caller keeps them, and closes them.
	Stdin, Stdout, Stderr *os.File
	// Whether Stdin becomes the controlling terminal. One that already controls another session cannot.
	Terminal bool
	// Started may be nil. It is called once nothing can refuse the command any more.
	Started func()
}

// ErrGone is returned by [Sandbox.Run] if the sandbox ended before it took the command. A new one may take it.
var ErrGone = errors.New("the sandbox is gone")
