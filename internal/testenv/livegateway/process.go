package livegateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
)

// patience bounds every wait. It allows for a busy machine with a cold compile cache.
const patience = 3 * time.Minute

// process is one run of the Gateway.
type process struct {
	exited chan struct{}
	err    error // set before exited is closed
}

func (p *process) wait() { <-p.exited }

// missedDeadline is in the log of a Gateway that gave up because a thread of its own took 5 s to start.
const missedDeadline = "lease heartbeat did not become ready"

// Start starts the Gateway and waits until it takes calls. One that a busy machine made give up gets two more tries.
func (g *Gateway) Start(t testing.TB) {
	t.Helper()
	for try := 1; ; try++ {
		logged := len(g.Log())
		err := g.TryStart(t)
		if err == nil || try == 3 || g.process != nil || !strings.Contains(g.Log()[logged:], missedDeadline) {
			must(t, err)
			return
		}
		t.Log("the Gateway missed a deadline of its own, and is started again")
	}
}

// TryStart is Start for a Gateway that may refuse to start. The error holds the end of its log.
func (g *Gateway) TryStart(t testing.TB) error {
	t.Helper()
	g.Launch(t)
	began := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for {
		client, err := gateway.Dial(ctx, g.Endpoint(), gateway.Read)
		if err == nil {
			t.Logf("the Gateway took %.1f s to start", time.Since(began).Seconds())
			return client.Close()
		}
		if !errors.Is(err, gateway.ErrClosed) && !errors.Is(err, gateway.ErrNotRunning) {
			return fmt.Errorf("%w\n%s", err, g.logTail())
		}
		select {
		case <-g.process.exited:
			err, g.process = g.process.err, nil
			return fmt.Errorf("the Gateway ended while it was starting: %w\n%s", err, g.logTail())
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Launch starts the Gateway and does not wait.
func (g *Gateway) Launch(t testing.TB) {
	t.Helper()
	if g.process != nil {
		t.Fatal("the Gateway has been started already")
	}
	log, err := os.OpenFile(g.path("gateway.out"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	must(t, err)
	defer log.Close()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", g.Port))
	must(t, err)
	go relay(listener, g.path("gateway.sock"))

	argv := append([]string{"sh", "-c", `echo $$ >"$0" && exec "$@"`, g.path("gateway.pid")}, g.openClaw()...)
	cmd := g.Command(t, append(argv, "gateway", "run")...)
	cmd.Stdout, cmd.Stderr = log, log
	must(t, cmd.Start())
	p := &process{exited: make(chan struct{})}
	g.process = p
	go func() {
		p.err = cmd.Wait()
		_ = listener.Close()
		close(p.exited)
	}()
}

// Stop ends the Gateway as a service manager would. That waits for active runs.
func (g *Gateway) Stop(t testing.TB) {
	t.Helper()
	g.signal(t, `kill -s TERM "$0"`)
}

// Kill ends the Gateway at once, as a crash would.
func (g *Gateway) Kill(t testing.TB) {
	t.Helper()
	// OpenClaw's launcher runs the Gateway as its child, and cannot pass this signal on.
	g.signal(t, `kill -s KILL $(grep -l "^PPid:.$0\$" /proc/[0-9]*/status | cut -d/ -f3) "$0"`)
}

// signal runs a script that is given the launcher's process id, and waits for the Gateway's end.
func (g *Gateway) signal(t testing.TB, script string) {
	t.Helper()
	if g.process == nil {
		return
	}
	launcher, err := os.ReadFile(g.path("gateway.pid"))
	must(t, err)
	result := testenv.Run(t, g.Command(t, "sh", "-c", script, strings.TrimSpace(string(launcher))))
	select {
	case <-g.process.exited:
		g.process = nil
	case <-time.After(patience):
		t.Fatalf("the Gateway outlived %s %s", script, result.Stderr)
	}
}

// Log returns what the Gateway has printed, over all of its starts.
func (g *Gateway) Log() string {
	text, _ := os.ReadFile(g.path("gateway.out")) // absent before the first start
	return string(text)
}

func (g *Gateway) logTail() string {
	lines := strings.Split(g.Log(), "\n")
	return strings.Join(lines[max(0, len(lines)-80):], "\n")
}

// relay joins each connection to the container's socket, until the listener is closed.
func relay(listener net.Listener, socket string) {
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("unix", socket)
		if err != nil {
			_ = near.Close()
			continue
		}
		go pump(near, far)
		go pump(far, near)
	}
}

// Residents gives the ids of the plugin's remit processes, as the Gateway's container numbers them.
func (g *Gateway) Residents(t testing.TB) []string {
	t.Helper()
	const search = "grep -l -e '--sta[y]' /proc/[0-9]*/cmdline | cut -d/ -f3"
	return strings.Fields(testenv.Run(t, g.Command(t, "sh", "-c", search)).Stdout)
}
