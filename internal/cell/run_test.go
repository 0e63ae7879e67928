//go:build linux

package cell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

// job is a script in a cell, whose streams are sockets, as Node's are.
type job struct {
	stdin          *os.File
	stdout, stderr *bufio.Reader
	closeStdout    func() error
	ended          chan struct{}
	exit           int
	err            error
}

func socketPair(t *testing.T) (ours, theirs *os.File) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	must(t, err)
	ours, theirs = os.NewFile(uintptr(ends[0]), "ours"), os.NewFile(uintptr(ends[1]), "theirs")
	t.Cleanup(func() { ours.Close() })
	return ours, theirs
}

func (s *site) start(ctx context.Context, c *Cell, cmd Command, script string) *job {
	testenv.Bubblewrap(s.t)
	j := &job{ended: make(chan struct{})}
	var stdout, stderr *os.File
	j.stdin, cmd.Stdin = socketPair(s.t)
	stdout, cmd.Stdout = socketPair(s.t)
	stderr, cmd.Stderr = socketPair(s.t)
	j.stdout, j.stderr, j.closeStdout = bufio.NewReader(stdout), bufio.NewReader(stderr), stdout.Close
	cmd.Argv, cmd.Dir = []string{"sh", "-c", s.expand(script)}, s.path("ws/"+c.agent)
	if cmd.Walls == nil {
		walls := s.walls(c)
		cmd.Walls = func(context.Context) (input.Walls, error) { return walls, nil }
	}
	go func() {
		defer close(j.ended)
		j.exit, j.err = c.Run(ctx, cmd)
		_ = errors.Join(cmd.Stdin.Close(), cmd.Stdout.Close(), cmd.Stderr.Close())
	}()
	return j
}

func (j *job) line() string {
	line, _ := j.stdout.ReadString('\n')
	return strings.TrimSpace(line)
}

func (j *job) result(t *testing.T) testenv.Result {
	t.Helper()
	stdout, _ := io.ReadAll(j.stdout)
	stderr, _ := io.ReadAll(j.stderr)
	<-j.ended
	must(t, j.err)
	return testenv.Result{Stdout: string(stdout), Stderr: string(stderr), Exit: j.exit}
}

func TestStreamsAreRelayedWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	c := s.open("a", "main")
	j := s.start(t.Context(), c, Command{}, `cat /dev/stdin; echo said > /dev/stderr; sleep 60 & exit 3`)
	text := strings.Repeat("0123456789\n", 300_000)
	go func() {
		_, _ = j.stdin.WriteString(text)
		j.stdin.Close()
	}()
	if got := j.result(t); got.Stdout != text || got.Stderr != "said\n" || got.Exit != 3 {
		t.Errorf("%d of %d bytes came, with %q and exit %d", len(got.Stdout), len(text), got.Stderr, got.Exit)
	}

	j = s.start(t.Context(), c, Command{}, `yes`)
	j.line()
	must(t, j.closeStdout())
	if got := j.result(t); got.Exit != 128+int(syscall.SIGPIPE) {
		t.Errorf("with no reader, the exit is %d", got.Exit)
	}
}

func TestACallerThatReadsNothingCanGiveUp(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	j := s.start(ctx, s.open("a", "main"), Command{},
		`head -c 300000 /dev/zero | timeout 0.3 cat - /dev/zero; echo full >&2; sleep 60`)
	_, _ = j.stderr.ReadString('\n')
	cancel()
	<-j.ended
	if j.exit <= 128 {
		t.Errorf("the exit is %d (%v)", j.exit, j.err)
	}
}

func TestATerminalIsMadeForPipes(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	j := s.start(t.Context(), s.open("a", "main"), Command{Terminal: true},
		`stty -echo; echo $(tty) $(stty size) $TERM > /dev/tty; cat; echo " end" >&2`)
	if line := j.line(); line != "/dev/pts/0 30 120 xterm-256color" {
		t.Errorf("the terminal is %q", line)
	}
	_, _ = j.stdin.WriteString("typed")
	j.stdin.Close()
	if got := j.result(t); got != (testenv.Result{Stdout: "typed end\r\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestACommandOutlastsAFaultOfAMoment(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	c := s.open("a", "main")
	walls := s.walls(c)
	var asked atomic.Int32
	recovered, broken := make(chan struct{}), atomic.Bool{}
	j := s.start(t.Context(), c, Command{Walls: func(context.Context) (input.Walls, error) {
		count := asked.Add(1)
		if count == 5 {
			close(recovered)
		}
		if count == 2 || count == 4 || broken.Load() {
			return input.Walls{}, errors.New("s3cret in the config")
		}
		return walls, nil
	}}, `read word; echo $word; sleep 60`)
	select {
	case <-recovered:
	case <-j.ended:
	}
	_, _ = j.stdin.WriteString("alive\n")
	if j.line() != "alive" {
		t.Fatalf("the command has ended: %+v", j.result(t))
	}
	broken.Store(true)
	got := j.result(t)
	if got.Exit <= 128 || !strings.HasPrefix(got.Stderr, "remit: ended") || strings.Contains(got.Stderr, "s3cret") {
		t.Errorf("got %+v", got)
	}
}

func TestASpareServesOnlyAnEqualLayout(t *testing.T) {
	testenv.Bubblewrap(t)
	s := newSite(t, `{agents: {a: {read: ["$ROOT/lib"]}}}`)
	s.write("lib/file", "old")
	c := s.open("a", "main")
	take := func() bool {
		layout, err := bwrap.Lay(s.walls(c))
		must(t, err)
		sandbox := c.takeSpare(layout)
		if sandbox != nil {
			sandbox.Close()
		}
		return sandbox != nil
	}
	run := func() string { return s.start(t.Context(), c, Command{}, `cat $ROOT/lib/file`).result(t).Stdout }
	run()
	run()
	if !take() || take() {
		t.Error("a command must leave one spare")
	}
	run()
	time.Sleep(100 * time.Millisecond) // so that the spare has the old folder
	must(t, os.Rename(s.path("lib"), s.path("old")))
	s.write("lib/file", "new")
	if got := run(); got != "new" {
		t.Errorf("a replaced folder shows %q", got)
	}
	s.grant(`{agents: {a: {}}}`)
	if got := run(); got != "" {
		t.Errorf("a withdrawn folder shows %q", got)
	}
}

func TestASecondAttemptGetsAllTheInput(t *testing.T) {
	t.Parallel()
	testenv.Bubblewrap(t)
	s := newSite(t, "")
	c := s.open("a", "main")
	layout, err := bwrap.Lay(s.walls(c))
	must(t, err)
	release, err := layout.Reserve()
	must(t, err)
	defer release()
	dead, err := bwrap.Start(t.Context(), layout)
	must(t, err)
	dead.Close()
	c.spare = &spare{wanted: make(chan *bwrap.Layout, 1), answer: make(chan *bwrap.Sandbox, 1)}
	c.spare.answer <- dead
	j := s.start(t.Context(), c, Command{}, `cat`)
	_, _ = j.stdin.WriteString("typed")
	j.stdin.Close()
	if got := j.result(t); got != (testenv.Result{Stdout: "typed"}) {
		t.Errorf("got %+v", got)
	}
}

func TestCloseEndsTheCommands(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	c := s.open("a", "main")
	j := s.start(t.Context(), c, Command{}, `echo started; sleep 60`)
	j.line()
	c.Close()
	if got := j.result(t); got.Exit <= 128 {
		t.Errorf("got %+v", got)
	}
	if _, err := c.Run(t.Context(), Command{}); !errors.Is(err, errClosed) {
		t.Errorf("a later command gives %v", err)
	}
}

func TestAnAgentsCommandsAreBounded(t *testing.T) {
	var leave func()
	for range maxCommands {
		var err error
		leave, err = admit("busy")
		must(t, err)
		t.Cleanup(leave)
	}
	if _, err := admit("busy"); err == nil {
		t.Error("one too many was let in")
	}
	leave()
	for _, agent := range []string{"busy", "quiet"} {
		_, err := admit(agent)
		must(t, err)
	}
}
