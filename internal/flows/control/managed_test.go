package control

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
)

func TestEachChangeSetsItsFields(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	id, failing := s.newFlow(), s.newFlow()
	step := func(want string, done Result) {
		t.Helper()
		s.holds(want+";",
			`SELECT concat_ws(' ', revision, status, current_step, state_json, wait_json, blocked_task_id, blocked_summary,
			updated_at, ended_at) FROM flow_runs WHERE flow_id = ?`, done.Flow.FlowID)
		s.now = s.now.Add(time.Second)
	}
	ok := s.gives("")
	step(
		`1 waiting ask {"n":1} [2] 1000`,
		ok(s.Wait(ctx, Change{
			Target: at(id, 0), CurrentStep: new("ask"), StateJSON: []byte(`{ "n": 1 }`), WaitJSON: []byte("[2]"),
		})),
	)
	step(`2 blocked ask {"n":1} [2] t why 2000`,
		ok(s.Wait(ctx, Change{Target: at(id, 1), BlockedTaskID: new("t"), BlockedSummary: new("why")})))
	step(`3 queued ask {"n":1} null 3000`, ok(s.Resume(ctx, Change{Target: at(id, 2)})))
	if stale := s.gives(codeConflict)(s.Finish(ctx, Change{Target: at(id, 2)})); stale.Current.Revision != 3 {
		t.Errorf("%+v", stale.Current)
	}
	s.now = time.UnixMilli(5) // a clock that was set back
	step(`4 succeeded {"n":1} null 3000 3000`, ok(s.Finish(ctx, Change{Target: at(id, 3), CurrentStep: new("")})))
	step(`1 failed null broke 1005 1005`, ok(s.Fail(ctx, Change{Target: at(failing, 0), BlockedSummary: new("broke")})))

	s.gives(codeTerminal)(s.Resume(ctx, Change{Target: at(id, 4)}))
	s.gives(codeTerminal)(s.AddTask(ctx, NewTask{Target: at(id, 4), Task: "More"}))
	s.gives(codeTerminal)(s.Cancel(ctx, failing, nil))
	s.holds("0;", "PRAGMA user_version")
}

func TestAChildInheritsAndEndsOnce(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	flow := s.gives("")(s.Create(ctx, NewFlow{
		Goal: "G", ControllerID: "c", OwnerKey: "agent:b:main", RequesterOrigin: []byte(`{"channel":"slack"}`),
	})).Flow
	id := s.gives("")(s.AddTask(ctx, NewTask{Target: at(flow.FlowID, 0), Task: "Gather"})).Task.TaskID
	s.gives(codeConflict)(s.AddTask(ctx, NewTask{Target: at(flow.FlowID, 0), Task: "Gather"}))
	s.now = time.UnixMilli(2000)
	s.gives("")(s.Progress(ctx, Report{TaskID: id, Summary: new("half")}))
	s.now = time.UnixMilli(3000)
	s.gives("")(s.End(ctx, Report{TaskID: id, Status: "failed", Error: "full"}))
	s.gives(codeTerminal)(s.Progress(ctx, Report{TaskID: id}))
	s.holds(`cli agent:b:main {"channel":"slack"} failed half full 2000 3000 604803000;`,
		`SELECT concat_ws(' ', runtime, run_id, source_id, child_session_key,
		owner_key, requester_origin_json, status, progress_summary, error, started_at, ended_at, cleanup_after)
			FROM task_runs JOIN task_delivery_state USING (task_id)`)
	s.Agent = "a"
	s.gives(codeForbidden)(s.Cancel(ctx, flow.FlowID, nil))
}

func TestAMirroredFlowFollowsItsTask(t *testing.T) {
	for want, report := range map[string]Report{
		"succeeded 1000 1000":       {Status: "succeeded"},
		"failed 1000 1000":          {Status: "timed_out"},
		"cancelled 1000 1000":       {Status: "cancelled"},
		"blocked t half 1000 1000":  {Status: "succeeded", Outcome: "blocked"},
		"blocked t stuck 1000 1000": {Status: "succeeded", Outcome: "blocked", Summary: new("stuck")},
	} {
		s, ctx := newSite(t), t.Context()
		s.seed(`('m', 'task_mirrored', 'queued', NULL, NULL, 10, NULL)`, `('t', 'm', 'queued', NULL, NULL)`)
		s.gives(codeNotManaged)(s.Finish(ctx, Change{Target: at("m", 0)}))
		done := s.gives("")(s.Progress(ctx, Report{TaskID: "t", Summary: new("half")}))
		if done.Flow.Status != "running" || !strings.HasPrefix(done.Flow.Goal, "Dig.") ||
			strings.Contains(done.Flow.Goal+done.Task.Task, "s3cret") {
			t.Errorf("%+v %+v", done.Flow, done.Task)
		}
		report.TaskID = "t"
		s.gives("")(s.End(ctx, report))
		s.holds(
			want+";", "SELECT concat_ws(' ', status, blocked_task_id, blocked_summary, updated_at, ended_at) FROM flow_runs",
		)
	}
}

func TestBadInputWritesNothing(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	for cause, in := range map[string]NewFlow{
		"goal is missing":    {Goal: " "},
		"limit is 65536":     {Goal: strings.Repeat("g", maxTextBytes+1)},
		"not valid JSON":     {StateJSON: []byte("{a}")},
		"limit is 262144":    {StateJSON: []byte(strings.Repeat("1", maxJSONBytes+1))},
		"more than 64 deep":  {WaitJSON: []byte(strings.Repeat("[", 65) + strings.Repeat("]", 65))},
		"status must be one": {Status: "succeeded"},
		"not UTF-8":          {Goal: "\xff"},
		"a JSON object":      {RequesterOrigin: []byte("1")},
	} {
		if _, err := s.Create(ctx, in); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
	s.gives(codeNotFound)(s.Cancel(ctx, "nothing", nil))
	s.gives(codeNotFound)(s.Progress(ctx, Report{TaskID: "nothing"}))
	_, err := s.Maintain(ctx, true)
	s.check(err)
	if entries, _ := os.ReadDir(s.State.Dir); len(entries) > 0 {
		t.Errorf("left %v", entries)
	}
}

func TestANewerSchemaAndALinkOutAreRefused(t *testing.T) {
	s, in := newSite(t), NewFlow{Goal: "G", ControllerID: "c"}
	s.newFlow()
	s.query("PRAGMA user_version = 19")
	if _, err := s.Create(t.Context(), in); !errors.Is(err, statedir.ErrNewer) {
		t.Error(err)
	}
	s = newSite(t)
	s.check(os.Symlink(t.TempDir(), s.State.Path("state")))
	if _, err := s.Create(t.Context(), in); !errors.Is(err, statedir.ErrOutside) {
		t.Error(err)
	}
}
