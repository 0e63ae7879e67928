package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/plugin/standin"
	"github.com/remit/remit/internal/testenv"
)

// resident is asked as backend.js asks it, about a confined agent whose state directory has a long path.
type resident struct {
	t           *testing.T
	state, work string
	requests    io.WriteCloser
	replies     *bufio.Scanner
	ended       chan struct{}
}

func newResident(t *testing.T) *resident {
	testenv.Bubblewrap(t)
	t.Parallel()
	root := testenv.Root(t)
	r := &resident{
		t: t, state: filepath.Join(root, strings.Repeat("s", 120)), work: filepath.Join(root, "a"),
		ended: make(chan struct{}),
	}
	config := `{agents: {entries: {a: {workspace: "~/a", sandbox: {mode: "all", backend: "remit", ` +
		`workspaceAccess: "rw"}}}}}`
	r.must(errors.Join(
		os.Mkdir(r.state, 0o700), os.Mkdir(r.work, 0o700),
		os.WriteFile(filepath.Join(r.state, "openclaw.json"), []byte(config), 0o600),
	))
	where := locationIn(root)
	where.StateDir, where.Environ = r.state, append(where.Environ, "GATEWAY_TOKEN=secret")
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	r.requests, r.replies = requests, bufio.NewScanner(replies)
	go func() {
		defer close(r.ended)
		if err := Serve(t.Context(), in, out, where); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		r.must(errors.Join(requests.Close(), replies.Close()))
		<-r.ended
	})
	return r
}

func (r *resident) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *resident) ask(asked request) (answer reply) {
	asked.Version, asked.ID = wireVersion, 1
	asked.Sandbox = enforce.Sandboxed{Agent: "a", SessionKey: "agent:a:main", Work: r.work}
	r.must(json.NewEncoder(r.requests).Encode(asked))
	for answer.ID == 0 && r.replies.Scan() {
		r.must(json.Unmarshal(r.replies.Bytes(), &answer))
	}
	return answer
}

// standIn is this test's binary, which has the stand-in as remit does.
func (r *resident) standIn(command enforce.Command) *exec.Cmd {
	if command.Dir == "" {
		command.Dir = r.work
	}
	answer := r.ask(request{Ask: askTicket, Command: command})
	if answer.StandIn == nil {
		r.t.Fatal(answer.Problems)
	}
	binary, err := os.Executable()
	r.must(err)
	cmd := exec.CommandContext(r.t.Context(), binary)
	for name, value := range answer.StandIn {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func (r *resident) want(cmd *exec.Cmd, exit int, output string) {
	r.t.Helper()
	got, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit || !regexp.MustCompile(output).Match(got) {
		r.t.Errorf("exit %d with %q, want %d with %q", cmd.ProcessState.ExitCode(), got, exit, output)
	}
}

// started gives the output of a command that has printed its first line.
func (r *resident) started(cmd *exec.Cmd) *bufio.Reader {
	output, inside, err := os.Pipe()
	r.must(err)
	r.t.Cleanup(func() { output.Close() })
	cmd.Stdout = inside
	r.must(errors.Join(cmd.Start(), inside.Close(), output.SetDeadline(time.Now().Add(time.Minute))))
	lines := bufio.NewReader(output)
	_, err = lines.ReadString('\n')
	r.must(err)
	return lines
}

func TestAStandInHasItsCommandsStreamsAndExitCode(t *testing.T) {
	r := newResident(t)
	cmd := r.standIn(enforce.Command{
		Script: `cat; echo "$1 $ASKED [$GATEWAY_TOKEN]" >&2; exit 7`,
		Args:   []string{"first"}, Env: map[string]string{"ASKED": "kept"},
	})
	cmd.Stdin = strings.NewReader("typed\n")
	r.want(cmd, 7, `(?s)^(typed\nfirst kept \[\]\n|first kept \[\]\ntyped\n)`)
	r.want(r.standIn(enforce.Command{Script: "test -t 0", Terminal: true}), 0, "")
	r.want(r.standIn(enforce.Command{Script: "test -t 0"}), 1, "")
	r.want(r.standIn(enforce.Command{Script: "true", Dir: r.state}), standin.ExitNotStarted, "did not start")
}

func TestATicketServesOnce(t *testing.T) {
	r := newResident(t)
	first := r.standIn(enforce.Command{Script: "echo ran"})
	again, forged := exec.Command(first.Path), exec.Command(first.Path)
	again.Env, forged.Env = first.Env, append(first.Environ(), standin.TicketVariable+"=GUESSED")
	r.want(forged, standin.ExitNotStarted, "^remit: .*ticket")
	r.want(first, 0, "^ran\n$")
	r.want(again, standin.ExitNotStarted, "^remit: .*ticket")
}

func TestACommandEndsWithItsStandIn(t *testing.T) {
	r := newResident(t)
	cmd := r.standIn(enforce.Command{Script: "trap '' TERM; setsid sleep 600 & echo running; wait"})
	output := r.started(cmd)
	r.must(cmd.Process.Kill())
	_ = cmd.Wait()
	_, err := io.ReadAll(output)
	r.must(err)
}

func TestACommandFinishesAfterItsResidentIsRetired(t *testing.T) {
	r := newResident(t)
	cmd := r.standIn(enforce.Command{Script: "echo running; read -r line; exit 3"})
	input, err := cmd.StdinPipe()
	r.must(err)
	r.started(cmd)
	r.must(r.requests.Close())
	select {
	case <-r.ended:
		t.Error("the resident has left its command")
	case <-time.After(700 * time.Millisecond):
	}
	r.must(input.Close())
	_ = cmd.Wait()
	<-r.ended
	left, _ := os.ReadDir(filepath.Join(r.state, "remit", socketsFolder))
	if cmd.ProcessState.ExitCode() != 3 || len(left) > 0 {
		t.Errorf("%v, and the sockets %v are left", cmd.ProcessState, left)
	}
}

func TestOnlyDeadSocketsAreRemoved(t *testing.T) {
	r := newResident(t)
	folder, short := filepath.Join(r.state, "remit", socketsFolder), testenv.Root(t)
	r.must(os.MkdirAll(folder, 0o700))
	for _, name := range []string{"alive", "dead"} {
		listener, err := net.Listen("unix", filepath.Join(short, name))
		r.must(err)
		defer listener.Close()
		path, old := filepath.Join(folder, name), time.Now().Add(-time.Hour)
		r.must(errors.Join(os.Rename(filepath.Join(short, name), path), os.Chtimes(path, old, old)))
		if name == "dead" {
			r.must(listener.Close())
		}
	}
	r.want(r.standIn(enforce.Command{Script: "true"}), 0, "^$")
	_, alive := os.Stat(filepath.Join(folder, "alive"))
	_, dead := os.Stat(filepath.Join(folder, "dead"))
	if alive != nil || !errors.Is(dead, syscall.ENOENT) {
		t.Errorf("the live one: %v; the dead one: %v", alive, dead)
	}
	lost := r.standIn(enforce.Command{Script: "true"})
	r.must(os.RemoveAll(folder))
	r.want(lost, standin.ExitNotStarted, "could not be reached")
	r.want(r.standIn(enforce.Command{Script: "true"}), 0, "^$")
}

func TestTheStandInRunsBeforeTheHeavyPackages(t *testing.T) {
	r := newResident(t)
	cmd := r.standIn(enforce.Command{Script: "true"})
	cmd.Env = append(cmd.Env, "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	r.must(err)
	if !strings.Contains(string(trace), "init syscall @") || strings.Contains(string(trace), "init os @") {
		t.Errorf("it must run after syscall and before os:\n%s", trace)
	}
}

func TestAStatusTriesASandboxOnlyWhenAsked(t *testing.T) {
	r := newResident(t)
	plain, probed := r.ask(request{Ask: askStatus}), r.ask(request{Ask: askStatus, Probe: true})
	if plain.Backend != nil || probed.Backend == nil || !probed.Backend.Starts {
		t.Errorf("%+v and %+v", plain, probed)
	}
}
