package control

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

const day = 24 * time.Hour

// site is a state directory with a clock of its own, and a Gateway port on which nothing listens.
type site struct {
	Store
	t   *testing.T
	now time.Time
}

func newSite(t *testing.T) *site {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(home, "no-engine.sock"))
	t.Setenv("OPENCLAW_GATEWAY_PORT", fmt.Sprint(testenv.FreePort(t)))
	t.Setenv("OPENCLAW_CONFIG_PATH", "")
	s := &site{t: t, now: time.UnixMilli(1000)}
	s.Location, s.Clock = statedir.Location{StateDir: t.TempDir()}, func() time.Time { return s.now }
	var err error
	s.State, err = statedir.Locate(s.Location)
	s.check(err)
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// gives wants a change to be refused with a code, or for "" to be applied.
func (s *site) gives(code string) func(Result, error) Result {
	return func(done Result, err error) Result {
		s.t.Helper()
		s.check(err)
		if done.Code != code || done.Applied != (code == "") {
			s.t.Fatalf("got %+v, want the code %q", done, code)
		}
		return done
	}
}

func (s *site) newFlow() string {
	return s.gives("")(s.Create(s.t.Context(), NewFlow{Goal: "Report", ControllerID: "cron"})).Flow.FlowID
}

func at(id string, revision int64) Target { return Target{id, &revision} }

// seed adds rows as OpenClaw would, without remit's marks.
func (s *site) seed(flows, tasks string) {
	s.t.Helper()
	s.check(s.create(s.t.Context()))
	if flows != "" {
		s.query(`INSERT INTO flow_runs (flow_id, sync_mode, status, blocked_task_id, cancel_requested_at, updated_at,
			ended_at,
			owner_key, notify_policy, goal, created_at) SELECT *, 'agent:a:main', 'silent', 'Old', 10 FROM (VALUES ` + flows +
			`) RETURNING flow_id`)
	}
	if tasks != "" {
		s.query(`INSERT INTO task_runs (task_id, parent_flow_id, status, child_session_key, error, runtime, owner_key,
			scope_kind, task, delivery_status, notify_policy, created_at)
			SELECT *, 'subagent', 'agent:a:main', 'session', 'Dig. Claim token: s3cret-token-1', 'pending', 'done_only', 10
			FROM (VALUES ` + tasks + `) RETURNING task_id`)
	}
}

func (s *site) query(statement string, args ...any) (text string) {
	s.t.Helper()
	db, err := sqlite.Open(s.t.Context(), s.path(), nil)
	s.check(err)
	defer db.Close()
	rows, err := db.QueryContext(s.t.Context(), statement, args...)
	s.check(err)
	defer rows.Close()
	for rows.Next() {
		var cell string
		s.check(rows.Scan(&cell))
		text += cell + ";"
	}
	s.check(rows.Err())
	return text
}

func (s *site) holds(want, statement string, args ...any) {
	s.t.Helper()
	if got := s.query(statement, args...); got != want {
		s.t.Errorf("%s\n got %s\nwant %s", statement, got, want)
	}
}

// lockAsGateway makes this process look like a running Gateway.
func (s *site) lockAsGateway() {
	s.check(os.MkdirAll(s.State.Path("tmp/openclaw"), 0o700))
	s.check(os.WriteFile(
		s.State.Path("tmp/openclaw/gateway.state.lock"), fmt.Appendf(nil, `{"pid":%d}`, os.Getpid()), 0o600,
	))
}
