package cli

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

func TestTaskChangeScripts(t *testing.T) {
	port := fmt.Sprint(testenv.FreePort(t))
	runScripts(t, "tasks-change", scriptCommands{"own-port": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("OPENCLAW_GATEWAY_PORT", port)
	}})
}

// flowSite holds the flow f and its running child t, which remit does not know as its own.
type flowSite struct {
	t           *testing.T
	home, state string
	port        int
	db          *sql.DB
}

func newFlowSite(t *testing.T) *flowSite {
	s := &flowSite{t: t, home: t.TempDir(), state: t.TempDir(), port: testenv.FreePort(t)}
	s.wants(`"applied": true`, "flow create --goal G --controller c")
	var err error
	s.db, err = sqlite.Open(t.Context(), filepath.Join(s.state, statedir.SharedDB), nil)
	if err == nil {
		t.Cleanup(func() { _ = s.db.Close() })
		_, err = s.db.Exec(`UPDATE flow_runs SET flow_id = 'f';
			INSERT INTO task_runs (task_id, parent_flow_id, runtime, owner_key, scope_kind, task, status, delivery_status,
				notify_policy, created_at)
			VALUES ('t', 'f', 'subagent', 'agent:main:main', 'session', 'Dig', 'running', 'pending', 'silent', 1)`)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *flowSite) command(words string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), "remit", strings.Fields("tasks --json "+words)...)
	cmd.Env = append(os.Environ(), "HOME="+s.home, "OPENCLAW_STATE_DIR="+s.state, "OPENCLAW_CONFIG_PATH=",
		"OPENCLAW_GATEWAY_TOKEN=test-token",
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", s.port), "DOCKER_HOST=unix://"+filepath.Join(s.home, "no-engine.sock"))
	return cmd
}

func (s *flowSite) wants(text, words string) {
	s.t.Helper()
	if out, _ := s.command(words).CombinedOutput(); !bytes.Contains(out, []byte(text)) {
		s.t.Fatalf("%s lacks %s:\n%s", words, text, out)
	}
}

func TestOfEightProcessesOneWinsARevision(t *testing.T) {
	s := newFlowSite(t)
	_ = s.db.Close()
	for revision, change := range []string{"wait f", "add-task f --task More", "finish f"} {
		answers := make(chan string)
		for range 8 {
			go func() {
				out, _ := s.command(fmt.Sprint("flow ", change, " --revision ", revision)).CombinedOutput()
				answers <- string(out)
			}()
		}
		all := ""
		for range 8 {
			all += <-answers
		}
		if strings.Count(all, `"applied": true`) != 1 || strings.Count(all, `"code": "revision_conflict"`) != 7 {
			t.Fatalf("%s:\n%s", change, all)
		}
	}
}

func TestAnOpenDatabaseCountsAsAGateway(t *testing.T) {
	t.Parallel()
	s := newFlowSite(t)
	s.wants(`"code": "gateway_running"`, "flow finish f --revision 0")
}

// serveGateway stands in for a Gateway. It passes on the task of each tasks.cancel, and never answers the first.
func (s *flowSite) serveGateway() <-chan string {
	asked, first := make(chan string, 16), make(chan bool, 1)
	first <- true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		send := func(format string, args ...any) {
			_ = conn.Write(context.Background(), websocket.MessageText, fmt.Appendf(nil, format, args...))
		}
		send(`{"type":"event","event":"connect.challenge"}`)
		var request struct {
			ID, Method string
			Params     struct{ TaskID string }
		}
		for wsjson.Read(context.Background(), conn, &request) == nil {
			if request.Method == "tasks.cancel" {
				asked <- request.Params.TaskID
				if len(first) > 0 && <-first {
					continue
				}
			}
			send(`{"type":"res","id":%q,"ok":true,"payload":{"protocol":4,"found":true,"cancelled":true}}`, request.ID)
		}
	}))
	s.t.Cleanup(server.Close)
	s.port = server.Listener.Addr().(*net.TCPAddr).Port
	lock := filepath.Join(s.state, "tmp", "openclaw", "gateway.state.lock")
	if err := sqlite.CreateEmpty(lock); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(lock, fmt.Appendf(nil, `{"pid":%d}`, os.Getpid()), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return asked
}

func TestAKilledCancelStillEndsInCancelled(t *testing.T) {
	for _, next := range []string{"flow cancel f", "maintenance --apply"} {
		s := newFlowSite(t)
		asked, cancel := s.serveGateway(), s.command("flow cancel f")
		if err := cancel.Start(); err != nil {
			t.Fatal(err)
		}
		select {
		case <-asked:
		case <-time.After(2 * time.Minute):
			t.Error("the Gateway was not asked")
		}
		_ = cancel.Process.Kill()
		_ = cancel.Wait()

		s.wants(`"code": "cancel_requested"`, "flow add-task f --revision 1 --task More")
		if out, err := s.command(next).CombinedOutput(); err != nil || len(asked) != 1 || <-asked != "t" {
			t.Fatalf("%s: %v, or the Gateway was not asked once more\n%s", next, err, out)
		}
		var ended string
		err := s.db.QueryRow("SELECT f.status || ' ' || t.status FROM flow_runs f, task_runs t").Scan(&ended)
		if err != nil || ended != "cancelled cancelled" {
			t.Errorf("after %s: %s, %v", next, ended, err)
		}
	}
}
