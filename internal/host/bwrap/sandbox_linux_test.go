package bwrap

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/testenv"
)

func TestSandboxExitCodes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	succeed(t, os.WriteFile(b.readable+"/plain", []byte("echo plain"), 0o644))
	succeed(t, os.WriteFile(b.readable+"/script", []byte(`echo "$1"`), 0o755))
	path := []string{"PATH=/nowhere:" + b.readable}
	for _, c := range []struct {
		command Command
		output  string
		exit    int
	}{
		{shell("echo out; echo err >&2; exit 7"), "out\nerr", 7},
		{shell("kill -TERM $$"), "", 143},
		{shell("kill -KILL $$"), "", 137},
		{shell("(true &); kill -TERM 1; kill -INT 1; kill -STOP 1; echo on"), "on", 0},
		{shell("pwd; cat"), b.writable, 0},
		{Command{Argv: []string{"script", "found"}, Env: path}, "found", 0},
		{Command{Argv: []string{"sh"}, Env: path}, "remit: sh: command not found", 127},
		{Command{Argv: []string{"./missing"}}, "remit: ./missing: no such file or directory", 127},
		{Command{Argv: []string{"plain"}, Env: path}, "remit: plain: permission denied", 126},
	} {
		if output, exit := b.run(t, c.command); output != c.output || exit != c.exit {
			t.Errorf("%q gave %q and %d, want %q and %d", c.command.Argv, output, exit, c.output, c.exit)
		}
	}
}

func TestSandboxTakesLongAndOddArguments(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	long := strings.Repeat("\xff", 130_000)
	command := shell(`printf %s "$@" "$LONG"`)
	command.Argv = append(command.Argv, "sh", long, long, "", long, long, long, long)
	command.Env = []string{"LONG=" + long}
	if output, exit := b.run(t, command); output != strings.Repeat(long, 7) || exit != 0 {
		t.Errorf("got %d bytes and exit %d", len(output), exit)
	}
	output, exit := b.run(t, Command{Argv: []string{"true", long + long}})
	if output != "remit: true: argument list too long" || exit != 126 {
		t.Errorf("past the kernel's limit: %q and exit %d", output, exit)
	}
}

func TestSandboxRefuses(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	folder := sure(os.Open(b.outside))(t)
	defer folder.Close()
	touch := []string{"touch", b.writable + "/ran"}
	for want, command := range map[string]Command{
		"a folder cannot be":   {Argv: touch, Stdin: folder},
		"enter " + b.outside:   {Argv: touch, Dir: b.outside},
		"no command was given": {},
	} {
		_, err := b.start(t).Run(t.Context(), command)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrGone) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.start(t).Run(ended, Command{Argv: touch}); !errors.Is(err, context.Canceled) {
		t.Errorf("Run after its context ended: %v", err)
	}
	if _, err := Start(ended, b.layout(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("Start after its context ended: %v", err)
	}
	b.prints(t, "ls; touch ran; ls", "ran")
}

func TestSandboxQuotesBubblewrap(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	layout := b.layout(t)
	succeed(t, os.Remove(b.readable))
	_, err := Start(t.Context(), layout)
	_, blamesMachine := errors.AsType[*Obstacle](err)
	if err == nil || blamesMachine || !strings.Contains(err.Error(), "bwrap: ") {
		t.Errorf("got %v", err)
	}
}

func TestSandboxIsGone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for name, lose := range map[string]func(*Sandbox){
		"closed": (*Sandbox).Close,
		"used":   func(s *Sandbox) { sure(s.Run(t.Context(), shell("true")))(t) },
		"killed": func(s *Sandbox) { s.kill(); awaitExit(s.step) },
	} {
		s := b.start(t)
		lose(s)
		if _, err := s.Run(t.Context(), shell("true")); !errors.Is(err, ErrGone) {
			t.Errorf("%s: got %v", name, err)
		}
		s.Close()
		if err := unix.Kill(s.bubblewrap.Process.Pid, 0); !errors.Is(err, unix.ESRCH) {
			t.Errorf("%s: bubblewrap was not reaped: %v", name, err)
		}
	}
}

func TestSandboxOutlivesTheThreadThatStartedIt(t *testing.T) {
	t.Parallel()
	layout := newBench(t).layout(t)
	var s *Sandbox
	var err error
	thread := make(chan int)
	go func() {
		runtime.LockOSThread() // The thread ends with the goroutine, unless it is the first.
		s, err = Start(t.Context(), layout)
		thread <- unix.Gettid()
	}()
	id := <-thread
	succeed(t, err)
	defer s.Close()
	for id != os.Getpid() && unix.Tgkill(os.Getpid(), id, 0) == nil {
		time.Sleep(time.Millisecond)
	}
	if exit := sure(s.Run(t.Context(), shell("exit 3")))(t); exit != 3 {
		t.Errorf("exit %d", exit)
	}
}

// strays starts processes that try to outlive their shell. Each keeps the output open, and says that it has begun.
const strays = `
setsid sh -c 'trap "" TERM HUP; echo up; exec sleep 600' &
nohup sh -c 'echo up; exec sleep 600' &
( ( echo up; exec sleep 600 ) & ) &
`

func awaitStrays(t *testing.T, output io.Reader) {
	t.Helper()
	sure(io.ReadFull(output, make([]byte, 3*len("up\n"))))(t)
}

func pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	succeed(t, err)
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	return reader, writer
}

// hasWriter waits that long for the last writer to go.
func hasWriter(t *testing.T, reader *os.File, wait time.Duration) bool {
	t.Helper()
	state := []unix.PollFd{{Fd: int32(reader.Fd())}}
	for {
		if _, err := unix.Poll(state, int(wait.Milliseconds())); !errors.Is(err, unix.EINTR) {
			succeed(t, err)
			return state[0].Revents&unix.POLLHUP == 0
		}
	}
}

// It is not parallel, since a process that another test forks holds every pipe for a moment.
func TestSandboxLeavesNothing(t *testing.T) {
	b := newBench(t)
	type handles struct {
		*Sandbox
		cancel func()
		input  *os.File
	}
	const waits, resists = strays + "read line; exit 5", `trap "" TERM` + strays + "read line"
	for name, c := range map[string]struct {
		script string
		end    func(handles)
		exits  []int
	}{
		"the command ends": {waits, func(h handles) { _ = h.input.Close() }, []int{5}},
		// A busy machine may leave no time for the grace.
		"the context ends":     {waits, func(h handles) { h.cancel() }, []int{143, 137}},
		"it is closed":         {waits, func(h handles) { h.Close() }, []int{143, 137}},
		"SIGTERM is ignored":   {resists, func(h handles) { h.cancel() }, []int{137}},
		"the step is stopped":  {resists, func(h handles) { stopStep(t, h.Sandbox); h.cancel() }, []int{137}},
		"bubblewrap is killed": {waits, func(h handles) { _ = h.bubblewrap.Process.Kill() }, []int{137}},
	} {
		command := shell(c.script)
		ctx, cancel := context.WithCancel(t.Context())
		h := handles{Sandbox: b.start(t), cancel: cancel}
		var output *os.File
		command.Stdin, h.input = pipe(t)
		output, command.Stdout = pipe(t)
		exits := make(chan int)
		go func() {
			exit, err := h.Run(ctx, command)
			if err != nil {
				t.Error(err)
			}
			exits <- exit
		}()
		awaitStrays(t, output)
		succeed(t, command.Stdout.Close())
		if !hasWriter(t, output, 0) {
			t.Errorf("%s: nothing was running", name)
		}
		go c.end(h)
		if exit := <-exits; !slices.Contains(c.exits, exit) || hasWriter(t, output, 0) {
			t.Errorf("%s: exit %d, want %v; a process is left: %t", name, exit, c.exits, hasWriter(t, output, 0))
		}
		cancel()
	}
}

func stopStep(t *testing.T, s *Sandbox) {
	if err := unix.PidfdSendSignal(int(s.step.Fd()), unix.SIGSTOP, nil, 0); err != nil {
		t.Error(err)
	}
}

func TestSandboxDiesWithItsKeeper(t *testing.T) {
	testenv.Bubblewrap(t)
	t.Parallel()
	output, writer := pipe(t)
	keeper := exec.Command(self(t), "keep", strays+"sleep 600")
	keeper.Stdout = writer
	succeed(t, keeper.Start())
	succeed(t, writer.Close())
	awaitStrays(t, output)
	succeed(t, keeper.Process.Kill())
	_ = keeper.Wait()
	if hasWriter(t, output, 20*time.Second) {
		t.Error("a process is left")
	}
}

func TestSandboxStartsAfterTheProgramWasReplaced(t *testing.T) {
	testenv.Bubblewrap(t)
	t.Parallel()
	program := testenv.Root(t) + "/remit"
	succeed(t, exec.Command("cp", self(t), program).Run())
	var output strings.Builder
	keeper := exec.Command(program, "keep", "echo ran")
	keeper.Stdout, keeper.Stderr = &output, &output
	proceed := sure(keeper.StdinPipe())(t)
	succeed(t, keeper.Start())
	succeed(t, os.Remove(program))
	succeed(t, os.WriteFile(program, []byte("#!/bin/false"), 0o755))
	succeed(t, proceed.Close())
	if err := keeper.Wait(); err != nil || output.String() != "ran\n" {
		t.Errorf("%v: %s", err, &output)
	}
}

func TestSandboxTerminal(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	s := b.start(t)
	master, slave, err := s.Terminal()
	succeed(t, err)
	defer master.Close()
	defer slave.Close()
	// The upper half of a request is ignored by the kernel, and must not hide it from the filter.
	typing := fmt.Sprintf("%s attempt syscall %d 0 %d buffer", stepPattern, unix.SYS_IOCTL, uint64(1<<32|unix.TIOCSTI))
	command := shell("set -m; tty >/dev/tty; " + typing + "; echo; echo again >/dev/stdout; exec sleep 600")
	command.Stdin, command.Stdout, command.Stderr, command.Terminal = slave, slave, slave, true
	exits := make(chan int, 1)
	go func() {
		exit, _ := s.Run(t.Context(), command)
		exits <- exit
	}()
	succeed(t, master.SetReadDeadline(time.Now().Add(time.Minute)))
	lines := bufio.NewReader(master)
	for _, want := range []string{"/dev/pts/0", "EPERM", "again"} {
		if got := sure(lines.ReadString('\n'))(t); got != want+"\r\n" {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	sure(master.WriteString("\x03"))(t)
	if exit := <-exits; exit != 130 {
		t.Errorf("Ctrl-C gave exit %d", exit)
	}
	b.prints(t, "(: >/dev/tty) 2>/dev/null || echo none", "none")
}
