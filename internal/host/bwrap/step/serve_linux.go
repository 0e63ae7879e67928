package step

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// grace is the time between SIGTERM and SIGKILL.
const grace = 100 * time.Millisecond

// Go keeps this on the first thread, so the thread that restricts itself is the one that starts the command.
func init() {
	if len(os.Args) != 1 || !strings.HasPrefix(os.Args[0], PathPrefix) || os.Getpid() != 1 {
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
	keeper := NewWire(Socket)
	var p Plan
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
	if err := keeper.SendDescriptors(self, terminals); err != nil {
		return err
	}

	stdio, err := keeper.ReceiveDescriptors(3)
	if err != nil {
		return err
	}
	var command Order
	if err := keeper.Decode(&command); err != nil {
		return err
	}
	if err := prepare(p, command, stdio); err != nil {
		closeAll(stdio)
		return keeper.Encode(Report{Refusal: err.Error(), Changed: errors.Is(err, ErrChanged)})
	}
	if err := keeper.Encode(Report{}); err != nil {
		return err
	}
	return keeper.Encode(Report{Exit: supervise(keeper, command, stdio)})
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
	if err := unix.CloseRange(Socket, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("close inherited descriptors: %w", err)
	}
	// A signal that is caught, unlike one that is ignored, is back at its default in the command.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)
	return nil
}

// prepare does all that can refuse a command.
func prepare(p Plan, command Order, stdio []int) error {
	if err := admitStdio(stdio); err != nil {
		return err
	}
	if err := verify(p.Checks); err != nil {
		return err
	}
	if command.Dir != "" {
		if err := unix.Chdir(command.Dir); err != nil {
			return fmt.Errorf("enter %s in the sandbox: %w", command.Dir, err)
		}
	}
	if err := p.Sockets.guard(p.Checks); err != nil {
		return err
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
func supervise(keeper *Wire, command Order, stdio []int) int {
	main, exit := launch(command, stdio)
	closeAll(stdio)
	if main == 0 {
		return exit
	}
	var inGrace atomic.Bool
	go func() {
		_, _ = keeper.Read(make([]byte, 1))
		inGrace.Store(true)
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
			if !inGrace.Load() {
				_ = unix.Kill(-1, unix.SIGKILL)
			}
		}
	}
}

func exitCode(status unix.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
