package bwrap

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/host/bwrap/step"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

func TestMain(m *testing.M) {
	playPart()
	os.Exit(m.Run())
}

func TestAsAnotherUser(t *testing.T) {
	testenv.Bubblewrap(t)
	t.Parallel()
	testenv.Need(t, os.Getuid() == 0, "root")
	cmd := exec.Command(self(t), "-test.run=^TestSandbox", "-test.v")
	result := testenv.Run(t, testenv.AsUser(t, cmd))
	if result.Exit != 0 || !strings.Contains(result.Stdout, "--- PASS: TestSandbox") {
		t.Errorf("exit %d\n%s%s", result.Exit, result.Stdout, result.Stderr)
	}
}

// keepSandbox is a keeper in a process of its own. Once its input ends, it runs the script in a sandbox.
func keepSandbox(script string) int {
	_, _ = io.Copy(io.Discard, os.Stdin)
	layout, err := Lay(shellWalls())
	if err != nil {
		panic(err)
	}
	s, err := Start(context.Background(), layout)
	if err != nil {
		panic(err)
	}
	defer s.Close()
	exit, err := s.Run(context.Background(), Command{Argv: []string{"sh", "-c", script}, Stdout: os.Stdout})
	if err != nil {
		panic(err)
	}
	return exit
}

func self(t *testing.T) string {
	t.Helper()
	return sure(os.Executable())(t)
}

// sure fails the test on an error.
func sure[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		succeed(t, err)
		return value
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bench has a folder that its sandboxes can write, one that they can read, one that they do not have, and their home.
type bench struct {
	writable, readable, outside, home string

	network bool
	how     options
}

func newBench(t *testing.T) bench {
	t.Helper()
	testenv.Bubblewrap(t)
	root := testenv.Root(t)
	b := bench{
		writable: root + "/w", readable: root + "/r", outside: root + "/o", home: root + "/h",
		how: options{landlock: step.KernelLandlock()},
	}
	for _, folder := range []string{b.writable, b.readable, b.outside, b.home} {
		succeed(t, os.Mkdir(folder, 0o755))
	}
	return b
}

// onKernels runs a test as on a kernel with an older version of Landlock, and as on this one.
func onKernels(t *testing.T, older int, test func(*testing.T, bench)) {
	t.Helper()
	for _, version := range slices.Compact([]int{min(older, step.KernelLandlock()), step.KernelLandlock()}) {
		t.Run(fmt.Sprint("landlock-", version), func(t *testing.T) {
			b := newBench(t)
			b.how.landlock = version
			test(t, b)
		})
	}
}

// withoutLandlock is for what the namespaces and seccomp must hold alone.
func withoutLandlock(t *testing.T) bench {
	t.Helper()
	b := newBench(t)
	b.how.landlock = 0
	return b
}

func (b bench) walls() input.Walls {
	walls := shellWalls()
	walls.Network = b.network
	walls.Mounts = append(walls.Mounts,
		input.Mount{Path: b.readable, Source: b.readable, Access: input.MountRead},
		input.Mount{Path: b.writable, Source: b.writable, Access: input.MountWrite},
		input.Mount{Path: input.SandboxHome, Source: b.home, Access: input.MountWrite, Kind: input.MountPrivate},
	)
	slices.SortFunc(walls.Mounts, func(a, b input.Mount) int { return strings.Compare(a.Path, b.Path) })
	return walls
}

func (b bench) layout(t *testing.T) *Layout {
	t.Helper()
	return sure(Lay(b.walls()))(t)
}

func (b bench) start(t *testing.T) *Sandbox {
	t.Helper()
	s := sure(start(t.Context(), b.layout(t), b.how))(t)
	t.Cleanup(s.Close)
	return s
}

// run gives what the command printed on both outputs, and its exit code.
func (b bench) run(t *testing.T, command Command) (string, int) {
	t.Helper()
	output := sure(os.CreateTemp(b.outside, "output"))(t)
	defer output.Close()
	command.Stdout, command.Stderr = output, output
	if command.Dir == "" {
		command.Dir = b.writable
	}
	s := b.start(t)
	defer s.Close()
	exit := sure(s.Run(t.Context(), command))(t)
	return strings.TrimSpace(string(sure(os.ReadFile(output.Name()))(t))), exit
}

func shell(script string) Command { return Command{Argv: []string{"sh", "-c", script}} }

func (b bench) prints(t *testing.T, script, want string) {
	t.Helper()
	if got, _ := b.run(t, shell(script)); got != want {
		t.Errorf("%s\nprinted %q, want %q", script, got, want)
	}
}

// attempt runs one of the attempts, and expects "ok" or an error's name.
func (b bench) attempt(t *testing.T, want string, args ...any) {
	t.Helper()
	argv := []string{"sh", "-c", "exec " + stepPattern + ` attempt "$@"`, "sh"}
	for _, arg := range args {
		argv = append(argv, fmt.Sprint(arg))
	}
	if got, exit := b.run(t, Command{Argv: argv}); got != want {
		t.Errorf("%v gave %q and exit %d, want %q", args, got, exit, want)
	}
}
