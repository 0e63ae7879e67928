//go:build e2e && unix

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

// piledUpFlows makes 10,000 flows, hours old, with a task each. Three in ten are stale and the rest have ended.
const piledUpFlows = `
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000),
  timed AS (SELECT i, (unixepoch() - 7200 - i) * 1000 AS at FROM n)
INSERT INTO flow_runs (flow_id, sync_mode, owner_key, controller_id, revision, status, notify_policy, goal,
  current_step, state_json, created_at, updated_at, ended_at)
SELECT printf('%08x-0000-4000-8000-%012d', i * 2654435761 % 4294967296, i), 'managed',
  'agent:a' || (i % 10) || ':main', 'reports/weekly', 3,
  CASE i % 10 WHEN 0 THEN 'running' WHEN 1 THEN 'waiting' WHEN 2 THEN 'blocked' WHEN 3 THEN 'failed'
  ELSE 'succeeded' END, 'done_only', 'Write the report for week ' || i, 'deliver',
  json_object('week', i, 'sources', json_array('mail', 'chat')),
  at, at + 500, iif(i % 10 > 2, at + 500, NULL) FROM timed;
INSERT INTO task_runs (task_id, runtime, owner_key, scope_kind, parent_flow_id, run_id, label, task, status,
  delivery_status, notify_policy, created_at, started_at, last_event_at, ended_at, cleanup_after, terminal_summary)
SELECT 'a' || substr(flow_id, 2), 'cli', owner_key, 'session', flow_id, 'run-' || rowid, 'gather',
  goal || ', from the mail and the chat',
  'succeeded', 'delivered', 'done_only', created_at, created_at, updated_at, updated_at, updated_at + 604800000,
    'Found 12 items' FROM flow_runs`

func BenchmarkFlows(b *testing.B) {
	state := filepath.Join(testenv.Root(b), "state")
	if err := os.Mkdir(state, 0o700); err != nil {
		b.Fatal(err)
	}
	testenv.OpenClaw(b, state, release, "tasks", "flow", "list", "--json") // makes the database, and warms the caches
	if out, err := shell(b, filepath.Join(state, statedir.SharedDB), piledUpFlows).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	home := testenv.Home(b, state)
	env := []string{
		"HOME=" + home, "OPENCLAW_STATE_DIR=" + state, "DOCKER_HOST=unix://" + filepath.Join(home, "none.sock"),
		"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(b)),
	}
	for name, args := range map[string][]string{
		"flow list": {"tasks", "flow", "list", "--json"}, "audit": {"tasks", "audit", "--json"},
	} {
		ours, got := timeAndOutput(b, 11, func() *exec.Cmd {
			cmd := exec.Command(testenv.Binary(b), args...)
			cmd.Env = env
			return cmd
		})
		peer := testenv.OpenClawCommand(b, state, release, args...)
		start := time.Now()
		want, err := peer.Output()
		theirs := time.Since(start)
		if err != nil || !reflect.DeepEqual(withoutAges(b, got), withoutAges(b, want)) {
			b.Fatalf("%s differs (%v):\nOpenClaw: %.1000s\nremit: %.1000s", name, err, want, got)
		}
		ratio(fmt.Sprintf("openclaw tasks %s --json / remit's", name), theirs, ours, "at least", 20)
	}
}

// withoutAges decodes an answer, less the findings' ages and wording.
func withoutAges(b *testing.B, answer []byte) (value any) {
	if err := json.Unmarshal(regexp.MustCompile(`"(ageMs|detail)": .*,\n`).ReplaceAll(answer, nil), &value); err != nil {
		b.Fatal(err)
	}
	return value
}
