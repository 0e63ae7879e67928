//go:build e2e && linux

package e2e

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// tree follows a command and all that it starts, by a named pipe that each of them holds open.
type tree struct {
	path string
	pipe *os.File
	// Without a writer of the test's own, the pipe would be at its end before the command has begun.
	early *os.File
}

func (g *confined) newTree(t *testing.T) tree {
	t.Helper()
	path := filepath.Join(g.workspace, "pipe-"+rand.Text())
	check(t, syscall.Mkfifo(path, 0o600))
	g.Own(t, path)
	pipe, readErr := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	early, writeErr := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, errors.Join(readErr, writeErr))
	t.Cleanup(func() { _, _, _ = pipe.Close(), early.Close(), os.Remove(path) })
	return tree{path, pipe, early}
}

func (tr tree) announcing(script string) string {
	return "exec 3>" + tr.path + "; printf . >&3; " + script
}

// endless has a child that leaves the command's session, and that is deaf to a polite signal.
func (tr tree) endless() string {
	return tr.announcing(`setsid sh -c 'trap "" TERM HUP INT; sleep 900' >/dev/null 2>&1 & sleep 900`)
}

func (tr tree) next(within time.Duration) error {
	if err := tr.pipe.SetReadDeadline(time.Now().Add(within)); err != nil {
		return err
	}
	_, err := tr.pipe.Read(make([]byte, 1))
	return err
}

func (tr tree) awaitStart(t *testing.T) {
	t.Helper()
	if err := tr.next(time.Minute); err != nil {
		t.Fatalf("the command did not start: %v", err)
	}
	check(t, tr.early.Close())
}

// wantEndedBy wants the tree to live until the change, and no process of it for long afterwards.
func (tr tree) wantEndedBy(t *testing.T, change func()) {
	t.Helper()
	tr.awaitStart(t)
	if err := tr.next(500 * time.Millisecond); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("the command did not wait for the change: %v", err)
	}
	change()
	changed := time.Now()
	if err := tr.next(30 * time.Second); !errors.Is(err, io.EOF) {
		t.Fatalf("a process has outlived the change: %v", err)
	}
	t.Logf("the last process ended %s after the change", time.Since(changed).Round(time.Millisecond))
}

var backgrounded = regexp.MustCompile(`still running \(session ([\w-]+)`)

// background starts a command, and gives the id by which the tool process knows it.
func (s session) background(arguments object) (id string) {
	s.t.Helper()
	result := s.call("exec", with(arguments, "background", true))
	found := backgrounded.FindStringSubmatch(result)
	if found == nil {
		s.t.Fatalf("no command is in the background: %s", result)
	}
	return found[1]
}

// awaitExit gives all that a command in the background prints.
func (s session) awaitExit(id string) (output string) {
	s.t.Helper()
	livegateway.Await(s.t, "the end of the command", func() bool {
		output += s.call("process", object{"action": "poll", "sessionId": id, "timeout": 30_000})
		return strings.Contains(output, "exited with")
	})
	return output
}

func testTerminalsAndTheBackground(t *testing.T, g *confined) {
	chat := g.chat(t)
	const probe = "test -t 0 && test -t 1 && tty; echo status $?"
	wantIn(t, chat.call("exec", with(waitingFor(probe), "pty", true)), "/dev/pts/", "status 0")
	wantIn(t, chat.sh(probe), "status 1")

	id := chat.background(object{"command": `read n; echo "twice is $((n * 2))"; exit 3`, "pty": true})
	chat.call("process", object{"action": "write", "sessionId": id, "data": "21\n"})
	wantIn(t, chat.awaitExit(id), "twice is 42", "code 3")

	tree := g.newTree(t)
	id = chat.background(object{"command": tree.endless()})
	tree.wantEndedBy(t, func() { chat.call("process", object{"action": "kill", "sessionId": id}) })
}

func testATimeoutAndAnAbort(t *testing.T, g *confined) {
	timeout := "timeoutSeconds"
	if release.Compare(g.Release, "2026.8.1") < 0 {
		timeout = "timeout"
	}
	chat, slow := g.chat(t), g.newTree(t)
	chat.Begin(t, "exec", with(waitingFor(slow.endless()), timeout, 4))
	slow.wantEndedBy(t, func() { wantIn(t, chat.result(), "timed out") })

	aborted := g.newTree(t)
	chat.Begin(t, "exec", waitingFor(aborted.endless()))
	aborted.wantEndedBy(t, func() { g.Call(t, gateway.Admin, "sessions.abort", object{"key": chat.Session}, nil) })
}

func testAWithdrawnGrant(t *testing.T, g *confined) {
	chat, tree := g.chat(t), g.newTree(t)
	chat.Begin(t, "exec", waitingFor(tree.endless()))
	tree.wantEndedBy(t, func() { g.remit(t, 0, nil, "grant", "main", "--remove", "--write", "~/notes", "--yes") })
	wantIn(t, chat.result(), "may no longer", g.home("notes"))

	next := chat.sh("cat own.txt " + g.home("notes/old.txt"))
	wantIn(t, next, "own text")
	wantNotIn(t, next+chat.read(g.home("notes/old.txt")), "old note")
}
