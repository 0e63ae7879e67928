//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/damage"
)

// newestColumns fills what only OpenClaw's own schema has.
const newestColumns = `UPDATE task_runs SET requester_agent_id = 'main', tool_use_count = 0, last_tool_name = 'exec',
	detail_json = '{"a": [1]}', execution_owner_host = 'elsewhere', execution_owner_pid = 7,
		execution_owner_start_identity = 0
	WHERE task_id = 't-gather-2'`

func TestFlowsReadAsInOpenClaw(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, "")
	in.openclaw("tasks", "flow", "list", "--json") // makes the database
	fixture, err := os.ReadFile(testenv.Testdata("flows", "audit.sql"))
	check(t, err)
	damage.ExecSQL(t, filepath.Join(in.state, statedir.SharedDB), string(fixture)+newestColumns)
	writeEveryKindOfFlow(in)

	both := func(args ...string) (ours, theirs fields) {
		args = slices.Concat([]string{"tasks"}, args, []string{"--json"})
		decode(t, in.remit(0, args...), &ours)
		decode(t, in.openclaw(args...), &theirs)
		return ours, theirs
	}
	for _, args := range [][]string{{"flow", "list"}, {"flow", "show", "agent:main:main"}, {"list"}} {
		ours, theirs := both(args...)
		wantSameJSON(t, args[len(args)-1], ours, theirs)
	}

	ours, theirs := both("audit")
	for _, finding := range slices.Concat(items(ours, "findings"), items(theirs, "findings")) {
		for _, key := range []string{"ageMs", "detail"} {
			if finding := finding.(fields); finding[key] != nil {
				finding[key] = "present"
			}
		}
	}
	wantSameJSON(t, "audit", ours, theirs)
	for _, counts := range []any{dig(theirs, "summary", "byCode"), dig(theirs, "summary", "taskFlows", "byCode")} {
		for code, count := range counts.(fields) {
			if count == 0.0 && code != "restore_failed" {
				t.Errorf("the fixture does not trigger %s", code)
			}
		}
	}

	ours, theirs = both("maintenance")
	want := fields{"reconciled": 2.0, "pruned": 2.0}
	wantSameJSON(t, "taskFlows", dig(ours, "maintenance", "taskFlows"), dig(theirs, "maintenance", "taskFlows"))
	wantSameJSON(t, "taskFlows of the fixture", dig(ours, "maintenance", "taskFlows"), want)
}

// writeEveryKindOfFlow has remit leave a flow, with a task, after each of a controller's changes.
func writeEveryKindOfFlow(in *installation) {
	change := func(args ...string) (answer fields) {
		decode(in.t, in.remit(0, slices.Concat([]string{"tasks"}, args, []string{"--json"})...), &answer)
		return answer
	}
	for _, last := range [][]string{
		{"wait", "--wait", `{"kind":"reply"}`}, {"wait", "--blocked-summary", "needs a yes"},
		{"resume", "--status", "running", "--step", "write"}, {"finish", "--state", "[1]"}, {"fail"}, {"cancel"},
	} {
		flow := dig(
			change(
				"flow", "create", "--goal", last[0], "--controller", "parity", "--owner", "agent:new:main", "--state", `{"n":1}`,
			),
			"flow",
		)
		id := fmt.Sprint(dig(flow, "flowId"))
		task := fmt.Sprint(dig(
			change("flow", "add-task", id, "--revision", "0", "--task", "Gather", "--status", "running"), "task", "taskId",
		))
		change("progress", task, "--summary", "half")
		if last[0] == "finish" {
			change("end", task, "--status", "succeeded", "--summary", "all")
		}
		if last[0] != "cancel" {
			last = append(last, "--revision", fmt.Sprint(change("flow", "show", id)["revision"]))
		}
		change(slices.Concat([]string{"flow"}, last, []string{id})...)
	}
}

// wantSameJSON names the innermost places that differ.
func wantSameJSON(t *testing.T, path string, ours, theirs any) {
	t.Helper()
	if reflect.DeepEqual(ours, theirs) {
		return
	}
	ourKeys, _ := ours.(fields)
	theirKeys, _ := theirs.(fields)
	ourItems, _ := ours.([]any)
	theirItems, _ := theirs.([]any)
	switch {
	case len(ourKeys) > 0 && slices.Equal(slices.Sorted(maps.Keys(ourKeys)), slices.Sorted(maps.Keys(theirKeys))):
		for key := range ourKeys {
			wantSameJSON(t, path+"."+key, ourKeys[key], theirKeys[key])
		}
	case len(ourItems) > 0 && len(ourItems) == len(theirItems):
		for i := range ourItems {
			wantSameJSON(t, path+"[]", ourItems[i], theirItems[i])
		}
	default:
		t.Errorf("%s differs\nremit:    %s\nOpenClaw: %s", path, compact(ours), compact(theirs))
	}
}
