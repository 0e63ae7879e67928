package cell

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/term"
)

// untilOver reads a file, and waits for more only until the command is over. Neither a reader of the caller's stdin
// nor a writer that has outlived the command can then hold anything up.
type untilOver struct{ file, over *os.File }

func (u untilOver) Read(into []byte) (int, error) {
	var ready bool
	err := withDescriptor(u.file, func(file int) error {
		return withDescriptor(u.over, func(over int) error {
			both := []unix.PollFd{{Fd: int32(file), Events: unix.POLLIN}, {Fd: int32(over), Events: unix.POLLIN}}
			for {
				_, err := unix.Poll(both, -1)
				if !errors.Is(err, unix.EINTR) {
					ready = both[0].Revents != 0
					return err
				}
			}
		})
	})
	if !ready {
		return 0, cmp.Or(err, io.EOF)
	}
	return u.file.Read(into)
}

func withDescriptor(file *os.File, use func(int) error) error {
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var used error
	err = conn.Control(func(descriptor uintptr) { used = use(int(descriptor)) })
	return cmp.Or(err, used)
}

// OpenClaw gives its own terminals this size.
var usualSize = unix.Winsize{Col: 120, Row: 30}

// resize may fail, since a terminal works without a size.
func resize(terminal *os.File, size *unix.Winsize) {
	_ = withDescriptor(terminal, func(descriptor int) error {
		return unix.IoctlSetWinsize(descriptor, unix.TIOCSWINSZ, size)
	})
}

func copySize(from, to *os.File) {
	if size, err := unix.IoctlGetWinsize(int(from.Fd()), unix.TIOCGWINSZ); err == nil {
		resize(to, size)
	}
}

const endOfFile = "\x04"

// relayTerminal gives the command a new terminal. With the caller's own, it could type into the caller's shell.
func (s *streams) relayTerminal(sandbox *bwrap.Sandbox) error {
	ours, theirs, err := sandbox.Terminal()
	if err != nil {
		return err
	}
	s.inside = [3]*os.File{theirs, theirs, theirs}
	s.closeAtEnd(theirs)
	resize(ours, &usualSize)
	s.relayOutput(ours, s.caller.Stdout)
	if s.caller.Stdin == nil {
		_, err = ours.WriteString(endOfFile)
		return err
	}
	if term.Attached(s.caller.Stdin) {
		if err := s.standInFor(s.caller.Stdin, ours); err != nil {
			return err
		}
	}
	s.relayInput = func() {
		typed := &tail{}
		_, _ = io.Copy(io.MultiWriter(ours, typed), untilOver{s.caller.Stdin, s.over})
		if len(typed.text) > 0 && typed.text[len(typed.text)-1] != '\n' {
			_, _ = ours.WriteString(endOfFile) // the first only ends the line
		}
		_, _ = ours.WriteString(endOfFile)
	}
	return nil
}

// standInFor passes each key and each change of size from a person's terminal to the command's.
func (s *streams) standInFor(persons, ours *os.File) (err error) {
	if !term.Attached(s.caller.Stderr) {
		s.inside[2], err = s.pipeTo(s.caller.Stderr)
		if err != nil {
			return err
		}
	}
	before, err := xterm.MakeRaw(int(persons.Fd()))
	if err != nil {
		return err
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	copySize(persons, ours)
	go func() {
		for range resized {
			copySize(persons, ours)
		}
	}()
	s.cleanUp = append(s.cleanUp, func() {
		signal.Stop(resized)
		close(resized)
		_ = xterm.Restore(int(persons.Fd()), before)
	})
	return nil
}

// inBackground reports whether reading a stream would stop this process, as a shell's job that is not in front.
func inBackground(stream *os.File) bool {
	var front int
	err := withDescriptor(stream, func(descriptor int) (err error) {
		front, err = unix.IoctlGetInt(descriptor, unix.TIOCGPGRP)
		return err
	})
	return err == nil && front != unix.Getpgrp()
}
