package bwrap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/bwrap/step"
)

const (
	// patience is how long the step has to end a command, before it is killed with all that it started.
	patience = 250 * time.Millisecond

	exitKilled = 128 + int(unix.SIGKILL)
)

// Sandbox is a running bubblewrap that waits for one command. It ends with the process that started it.
type Sandbox struct {
	wire *step.Wire
	// A descriptor of the step's process. The kernel lets that end only after all others in the sandbox.
	step *os.File
	// The sandbox's /dev/pts.
	terminals *os.File

	bubblewrap *exec.Cmd
	// What bubblewrap and the step printed. It may be read once reaped is closed.
	output bytes.Buffer
	reaped chan struct{}

	used   atomic.Bool
	ending sync.Once
	// Held by Run, so that Close leaves it the socket until it has read the last report.
	running sync.Mutex
}

// options are the ways in which a start may differ from the usual one.
type options struct {
	// The version of Landlock to use, which is at most the kernel's.
	landlock int
	// Whom to run as, if not this process's user.
	user *syscall.Credential
}

// Start returns a sandbox that is ready for its command. ctx bounds only the start. The error is an [*Obstacle] where
// no sandbox could start on this machine. The caller must close the sandbox.
func Start(ctx context.Context, layout *Layout) (*Sandbox, error) {
	return start(ctx, layout, options{landlock: step.KernelLandlock()})
}

func start(ctx context.Context, layout *Layout, how options) (*Sandbox, error) {
	sockets, err := socketFilters(layout, how)
	if err != nil {
		return nil, err
	}
	s, err := spawn(layout, how)
	if err != nil {
		return nil, err
	}
	// The step is ended through the socket, since a killed bubblewrap would leave it for another process to reap.
	keep := context.AfterFunc(ctx, func() { s.wire.Shutdown(unix.SHUT_RDWR) })
	err = s.greet(step.Plan{
		Checks: layout.Checks(), Writable: layout.Writable(), Landlock: how.landlock, Sockets: sockets,
	})
	if !keep() {
		s.Close()
		return nil, context.Cause(ctx)
	}
	if err != nil {
		s.Close()
		return nil, explain(ctx, s.bubblewrap.Path, how, s.lastWords())
	}
	return s, nil
}

func spawn(layout *Layout, how options) (*Sandbox, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("make a socket for the sandbox: %w", err)
	}
	far := os.NewFile(uintptr(ends[1]), "step")
	defer far.Close()
	s := &Sandbox{wire: step.NewWire(ends[0]), reaped: make(chan struct{})}
	call, err := newInvocation(layout, how, far)
	if err != nil {
		_ = s.wire.Close()
		return nil, err
	}
	defer call.close()
	s.bubblewrap = call.Cmd
	s.bubblewrap.Stderr = &s.output
	s.bubblewrap.WaitDelay = patience

	started := make(chan error)
	go s.keep(started)
	if err := <-started; err != nil {
		_ = s.wire.Close()
		return nil, fmt.Errorf("start bubblewrap: %w", err)
	}
	return s, nil
}

// keep starts and reaps bubblewrap. It holds its thread, because the kernel kills bubblewrap when that one ends.
func (s *Sandbox) keep(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(s.reaped)
	err := s.bubblewrap.Start()
	started <- err
	if err == nil {
		_ = s.bubblewrap.Wait()
	}
}

func (s *Sandbox) greet(p step.Plan) error {
	if err := s.wire.Encode(p); err != nil {
		return err
	}
	descriptors, err := s.wire.ReceiveDescriptors(2)
	if err != nil {
		return err
	}
	s.step = os.NewFile(uintptr(descriptors[0]), "step")
	s.terminals = os.NewFile(uintptr(descriptors[1]), "/dev/pts")
	return nil
}

// lastWords is what a closed sandbox printed, or else how it ended.
func (s *Sandbox) lastWords() string {
	if words := strings.TrimSpace(s.output.String()); words != "" {
		return words
	}
	return "bwrap: " + s.bubblewrap.ProcessState.String()
}

// Run runs the command, and returns its exit code as a shell would give it. The end of ctx ends the command. When Run
// returns, no process that the command started is left. An error means that the command did not start.
func (s *Sandbox) Run(ctx context.Context, command Command) (int, error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if len(command.Argv) == 0 {
		return 0, errors.New("no command was given")
	}
	if s.used.Swap(true) {
		return 0, ErrGone
	}
	s.running.Lock()
	defer s.running.Unlock()
	defer context.AfterFunc(ctx, s.end)()

	var answer step.Report
	err := s.handOver(command)
	if err == nil {
		err = s.wire.Decode(&answer)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		s.end()
		return 0, context.Cause(ctx)
	case err != nil:
		s.end()
		return 0, fmt.Errorf("%w: %w: %s", ErrGone, err, s.lastWords())
	case answer.Err() != nil:
		return 0, answer.Err()
	case command.Started != nil:
		command.Started()
	}
	if s.wire.Decode(&answer) != nil {
		s.end()
		return exitKilled, nil
	}
	return answer.Exit, nil
}

func (s *Sandbox) handOver(command Command) error {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer null.Close()
	var descriptors []int
	for _, file := range []*os.File{command.Stdin, command.Stdout, command.Stderr} {
		if file == nil {
			file = null
		}
		descriptors = append(descriptors, int(file.Fd()))
	}
	err = s.wire.SendDescriptors(descriptors...)
	runtime.KeepAlive(command)
	if err != nil {
		return err
	}
	return s.wire.Encode(step.Order{Argv: command.Argv, Env: command.Env, Dir: command.Dir, Terminal: command.Terminal})
}

// Close ends the sandbox and all in it, and returns when they are gone. It may be called again, and during Run.
func (s *Sandbox) Close() {
	s.end()
	s.running.Lock()
	defer s.running.Unlock()
	_ = s.wire.Close()
	_ = s.terminals.Close()
}

func (s *Sandbox) end() {
	s.ending.Do(func() {
		s.wire.Shutdown(unix.SHUT_WR)
		select {
		case <-s.reaped:
		case <-time.After(patience):
			s.kill()
		}
		if s.step != nil {
			awaitExit(s.step)
			_ = s.step.Close()
		}
		<-s.reaped
	})
}

func (s *Sandbox) kill() {
	if s.step == nil || unix.PidfdSendSignal(int(s.step.Fd()), unix.SIGKILL, nil, 0) != nil {
		_ = s.bubblewrap.Process.Kill()
	}
}

// awaitExit matters where someone else killed bubblewrap, whose end then proves nothing about the step's.
func awaitExit(process *os.File) {
	for {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(process.Fd()), Events: unix.POLLIN}}, -1)
		if !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
