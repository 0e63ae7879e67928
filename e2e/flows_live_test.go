//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/damage"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// subagentPrompt is in a subagent's requests to the model, and not in its parent's.
const subagentPrompt = "[Subagent Context]"

const subagentGoal = "Count the lighthouses"

type liveTask struct{ TaskID, Label, Status string }

type liveFlow struct {
	FlowID, SyncMode, Goal, Status string
	Revision, CancelRequestedAt    int64
	Tasks                          []liveTask
}

// liveFlows runs remit's task commands beside a Gateway.
type liveFlows struct{ *livegateway.Gateway }

func (g liveFlows) tasks(t *testing.T, args ...string) (answer struct {
	Flow  liveFlow
	Flows []liveFlow
	Task  liveTask
},
) {
	t.Helper()
	result := g.Remit(t, append([]string{"tasks", "--json"}, args...)...)
	if result.Exit != 0 {
		t.Fatalf("remit tasks %q: exit %d\n%s%s", args, result.Exit, result.Stdout, result.Stderr)
	}
	check(t, json.Unmarshal([]byte(result.Stdout), &answer))
	return answer
}

// find returns the flow with this goal, or the zero flow.
func (g liveFlows) find(t *testing.T, goal string) liveFlow {
	t.Helper()
	for _, flow := range g.tasks(t, "flow", "list").Flows {
		if flow.Goal == goal {
			return flow
		}
	}
	return liveFlow{}
}

// begin makes a flow of remit's own with one running child.
func (g liveFlows) begin(t *testing.T, goal string) liveFlow {
	t.Helper()
	flow := g.tasks(t, "flow", "create", "--goal", goal, "--controller", "tests/live", "--status", "running").Flow
	g.tasks(
		t, "flow", "add-task", flow.FlowID, "--revision", fmt.Sprint(flow.Revision), "--task", goal, "--status", "running",
	)
	return g.find(t, goal)
}

// statusInGateway gives a task's status as the Gateway holds it in memory, which its row need not say.
func (g liveFlows) statusInGateway(t *testing.T, taskID string) string {
	t.Helper()
	var seen struct{ Task struct{ Status string } }
	g.Call(t, gateway.Read, "tasks.get", livegateway.Object{"taskId": taskID}, &seen)
	return seen.Task.Status
}

// edit changes rows behind the back of the Gateway, which has to be down.
func (g liveFlows) edit(t *testing.T, statements string) {
	t.Helper()
	damage.ExecSQL(t, filepath.Join(g.State, statedir.SharedDB), statements)
}

// testFlows wants an agent "lead" with no sandbox, and restarts the Gateway.
func testFlows(t *testing.T, g liveFlows) {
	testenv.Program(t, "jq")
	defer g.Model.Hang(subagentPrompt)() // to the end, so that a subagent that came back would still be running
	t.Run("cancel stops a running subagent", g.cancelStopsASubagent)
	t.Run("the weekly report resumes after a kill", g.reportResumes)

	// The sweep has to end the two decoys, which shows that it has run.
	const hour, otherFlow = "3600000", "11111111-2222-4333-8444-555555555555"
	kept, dropped, decoy := g.begin(t, "Outlive the sweep"), g.begin(t, "Be cancelled"), g.begin(t, "Get lost")
	cancelled := g.begin(t, "Stay cancelled")
	g.wantCancelled(t, cancelled)
	cancelled = g.find(t, cancelled.Goal)
	g.Stop(t)
	g.edit(t, `
		UPDATE task_runs SET created_at = created_at - `+hour+`, started_at = started_at - `+hour+
		`, last_event_at = last_event_at - `+hour+`
			WHERE status = 'running';
		UPDATE flow_runs SET created_at = created_at - `+hour+`, updated_at = updated_at - `+hour+` WHERE status = 'running';
		UPDATE task_runs SET runtime = 'cli', run_id = 'gone' WHERE parent_flow_id = '`+decoy.FlowID+`';
		INSERT INTO flow_runs (flow_id, sync_mode, owner_key, controller_id, revision, status, notify_policy, goal,
			created_at, updated_at, ended_at)
		VALUES ('`+otherFlow+
		`', 'managed', 'agent:lead:main', 'a-plugin/triage', 0, 'waiting', 'silent', 'Belong to a plugin', 1, 1, NULL),
			('old', 'managed', 'agent:lead:main', 'a-plugin/triage', 0, 'succeeded', 'silent', 'Get pruned', 1, 1, 1)`)
	g.Start(t)
	livegateway.Await(t, "the sweep", func() bool {
		return g.find(t, decoy.Goal).Tasks[0].Status == "lost" && g.find(t, "Get pruned").FlowID == ""
	})

	t.Run("remit's flow outlives the restart and the sweep, and goes on", func(t *testing.T) {
		if got := g.find(t, kept.Goal); !reflect.DeepEqual(got, kept) {
			t.Fatalf("the flow went from %+v to %+v", kept, got)
		}
		child := kept.Tasks[0].TaskID
		if status := g.statusInGateway(t, child); status != "running" {
			t.Errorf("the Gateway holds the child as %q", status)
		}
		g.tasks(t, "progress", child, "--summary", "Halfway")
		g.tasks(t, "end", child, "--status", "succeeded")
		g.tasks(t, "flow", "finish", kept.FlowID, "--revision", fmt.Sprint(g.find(t, kept.Goal).Revision))
		if got := g.find(t, kept.Goal); got.Status != "succeeded" || got.Tasks[0].Status != "succeeded" {
			t.Errorf("the finished flow: %+v", got)
		}
	})

	t.Run("a cancelled flow stays so through a restart", func(t *testing.T) {
		if got := g.find(t, cancelled.Goal); !reflect.DeepEqual(got, cancelled) {
			t.Errorf("the flow went from %+v to %+v", cancelled, got)
		}
	})

	t.Run("cancel ends a child of remit's that the Gateway has loaded", func(t *testing.T) {
		g.wantCancelled(t, dropped)
	})

	t.Run("a plugin's flow can only be cancelled", func(t *testing.T) {
		before := g.find(t, "Belong to a plugin")
		result := g.Remit(t, "tasks", "flow", "finish", otherFlow, "--revision", "0")
		if result.Exit == 0 || !strings.Contains(result.Stdout+result.Stderr, "Gateway") {
			t.Errorf("finish: %+v", result)
		}
		if after := g.find(t, before.Goal); !reflect.DeepEqual(before, after) {
			t.Errorf("the flow went from %+v to %+v", before, after)
		}
		g.wantCancelled(t, before)
	})

	t.Run("a cancelled subagent stays stopped through a restart", func(t *testing.T) {
		// A Gateway is slow to make its first run. Once this one has ended, a resumed one would have asked the model too.
		if status := g.AwaitRun(t, g.Chat(t, gateway.Write, "lead", "Any news?")); status != "ok" {
			t.Fatalf("the parent's next turn ended as %q", status)
		}
		g.wantSubagentStopped(t)
	})
}

func (g liveFlows) wantCancelled(t *testing.T, flow liveFlow) {
	t.Helper()
	g.tasks(t, "flow", "cancel", flow.FlowID)
	got := g.find(t, flow.Goal)
	if got.Status != "cancelled" || got.CancelRequestedAt == 0 || len(got.Tasks) != len(flow.Tasks) {
		t.Errorf("the cancelled flow: %+v", got)
	}
	for _, task := range got.Tasks {
		if task.Status != "cancelled" {
			t.Errorf("its child: %+v", task)
		}
	}
}

func (g liveFlows) cancelStopsASubagent(t *testing.T) {
	g.AwaitRun(t, g.Chat(t, gateway.Write, "lead", "Delegate: "+subagentGoal))
	var flow liveFlow
	livegateway.Await(t, "the subagent's request and its flow", func() bool {
		flow = g.find(t, subagentGoal)
		return g.Model.Requests(subagentPrompt) > 0 && flow.Status == "running"
	})
	if flow.SyncMode != "task_mirrored" || len(flow.Tasks) != 1 || g.Model.Aborted(subagentPrompt) > 0 {
		t.Fatalf("before the cancel: %+v", flow)
	}
	g.wantCancelled(t, flow)
	livegateway.Await(t, "the aborted request", func() bool { return g.Model.Aborted(subagentPrompt) > 0 })
	g.wantSubagentStopped(t)
}

// wantSubagentStopped asks remit, the Gateway and the model, which has had the one request that was aborted.
func (g liveFlows) wantSubagentStopped(t *testing.T) {
	t.Helper()
	flow := g.find(t, subagentGoal)
	if flow.Status != "cancelled" || flow.CancelRequestedAt == 0 || len(flow.Tasks) != 1 ||
		flow.Tasks[0].Status != "cancelled" {
		t.Fatalf("the subagent's flow: %+v", flow)
	}
	if status := g.statusInGateway(t, flow.Tasks[0].TaskID); status != "cancelled" {
		t.Errorf("the Gateway holds the subagent's task as %q", status)
	}
	if asked, aborted := g.Model.Requests(subagentPrompt), g.Model.Aborted(subagentPrompt); asked != 1 || aborted != 1 {
		t.Errorf("the subagent has made %d requests, of which %d were aborted", asked, aborted)
	}
}

func (g liveFlows) reportResumes(t *testing.T) {
	const week = "2026-W07"
	example := filepath.Join(g.Root, "weekly-report")
	testenv.CopyDir(t, "../examples/weekly-report", example)
	check(t, os.WriteFile(
		filepath.Join(example, "fatal.sh"), []byte(`sh ./steps.sh "$@" && [ "$1" != write ] || kill -s KILL $PPID`), 0o644,
	))
	g.tasks(t, "flow", "list") // puts remit in the container
	g.CreateCard(t, gateway.Write, livegateway.Worker, livegateway.Object{
		"title": "Paint the lighthouse", "status": "done",
	})
	run := func(steps string) testenv.Result {
		return testenv.Run(t, g.Command(t, "sh", "-c", `cd "$0" && PATH=$1:$PATH REPORT_STEPS=$2 sh run.sh . $3`, example,
			filepath.Dir(g.Binary), steps, week))
	}

	killed := run("fatal.sh")
	if flow := g.find(t, "Weekly report "+week); killed.Exit != 128+9 || flow.Status != "running" || len(flow.Tasks) != 2 {
		t.Fatalf("the killed run: %+v, %+v", killed, flow)
	}
	if resumed := run("steps.sh"); resumed.Exit != 0 {
		t.Fatalf("the next run: %+v", resumed)
	}
	flow, ends := g.find(t, "Weekly report "+week), map[string]int{}
	for _, task := range flow.Tasks {
		ends[task.Label+" "+task.Status]++
	}
	want := map[string]int{"gather succeeded": 1, "write failed": 1, "write succeeded": 1, "deliver succeeded": 1}
	report, err := os.ReadFile(filepath.Join(example, "outbox", week+".md"))
	if flow.Status != "succeeded" || !reflect.DeepEqual(ends, want) ||
		!strings.Contains(string(report), "Paint the lighthouse") {
		t.Errorf("flow %+v, report %q, %v", flow, report, err)
	}
}
