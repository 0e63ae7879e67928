package bwrap

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// stepPath is where a sandbox has the remit binary.
	stepPath = "/dev/remit"
	// stepSocket is the descriptor on which the step hears its keeper.
	stepSocket = 3
)

// Enter returns at once, unless this process is the step: a sandbox's process 1, which starts its command and ends
// with it. A program that starts sandboxes calls it before all else.
func Enter() {
	if len(os.Args) != 1 || os.Args[0] != stepPath || os.Getpid() != 1 {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "remit:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve() error {
	if err := shield(); err != nil {
		return err
	}
	keeper, err := newWire(os.NewFile(stepSocket, "keeper"))
	if err != nil {
		return err
	}
	var p plan
	if err := keeper.Decode(&p); err != nil {
		return err
	}
	self, err := unix.PidfdOpen(os.Getpid(), 0)
	if err != nil {
		return fmt.Errorf("open the sandbox's first process: %w", err)
	}
	terminals, err := unix.Open("/dev/pts", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("open /dev/pts: %w", err)
	}
	if err := keeper.sendDescriptors(self, terminals); err != nil {
		return err
	}

	stdio, err := keeper.receiveDescriptors(3)
	if err != nil {
		return err
	}
	var command order
	if err := keeper.Decode(&command); err != nil {
		return err
	}
	if err := prepare(p, command, stdio); err != nil {
		closeAll(stdio)
		return keeper.Encode(report{Refusal: err.Error(), Changed: errors.Is(err, ErrChanged)})
	}
	if err := keeper.Encode(report{}); err != nil {
		return err
	}
	return keeper.Encode(report{Exit: supervise(keeper, command, stdio)})
}

// shield keeps from the command the step's memory, descriptors and capabilities.
func shield() error {
	if os.Getuid() == 0 {
		if err := disarmRoot(); err != nil {
			return err
		}
	}
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return fmt.Errorf("close the sandbox's first process to others: %w", err)
	}
	// bubblewrap passes on whatever the keeper itself inherited.
	if err := unix.CloseRange(stepSocket, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("close inherited descriptors: %w", err)
	}
	// A signal that is caught, unlike one that is ignored, is back at its default in the command.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)
	return nil
}

// prepare does all that can refuse a command.
func prepare(p plan, command order, stdio []int) error {
	if err := admitStdio(stdio); err != nil {
		return err
	}
	if err := Verify(p.Checks); err != nil {
		return err
	}
	if command.Dir != "" {
		if err := unix.Chdir(command.Dir); err != nil {
			return fmt.Errorf("enter %s in the sandbox: %w", command.Dir, err)
		}
	}
	return restrict(p, stdio)
}

// admitStdio refuses a folder, from which paths would lead to the host's files. It swaps the host's /dev/null for the
// sandbox's, whose mode even root cannot change.
func admitStdio(stdio []int) error {
	for i, descriptor := range stdio {
		var file unix.Stat_t
		if err := unix.Fstat(descriptor, &file); err != nil {
			return err
		}
		kind := file.Mode & unix.S_IFMT
		if kind == unix.S_IFDIR {
			return errors.New("a folder cannot be a command's input or output")
		}
		if kind == unix.S_IFCHR && uint64(file.Rdev) == unix.Mkdev(1, 3) { //nolint:unconvert // 32 bits on MIPS
			null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
			if err != nil {
				return fmt.Errorf("open %s: %w", os.DevNull, err)
			}
			_ = unix.Close(descriptor)
			stdio[i] = null
		}
	}
	return nil
}

// supervise runs the command, and returns its exit code once no other process is left in the sandbox.
func supervise(keeper *wire, command order, stdio []int) int {
	main, exit := launch(command, stdio)
	closeAll(stdio)
	if main == 0 {
		return exit
	}
	go func() {
		_, _ = keeper.Read(make([]byte, 1))
		_ = unix.Kill(-1, unix.SIGTERM)
		time.Sleep(grace)
		_ = unix.Kill(-1, unix.SIGKILL)
	}()
	// Every orphan becomes a child of process 1, so none is left when it has no child.
	for {
		var status unix.WaitStatus
		child, err := unix.Wait4(-1, &status, unix.WALL, nil)
		switch {
		case errors.Is(err, unix.ECHILD):
			return exit
		case child != main:
		case status.Stopped():
			// It asked to be traced by its parent, which is no debugger.
			_ = unix.Kill(-1, unix.SIGKILL)
		default:
			main, exit = 0, exitCode(status)
			_ = unix.Kill(-1, unix.SIGKILL)
		}
	}
}

func exitCode(status unix.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
