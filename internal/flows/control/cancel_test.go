package control

import (
	"slices"
	"strings"
	"testing"
	"time"
)

const flowStates = "SELECT concat_ws(' ', flow_id, status, revision, cancel_requested_at, updated_at, " +
	"ended_at) FROM flow_runs ORDER BY 1"

func TestCancelWithNoGateway(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	s.seed(`('a', 'managed', 'blocked', 't1', NULL, 10, NULL), ('m', 'task_mirrored', 'running', NULL, NULL, 10, NULL),
		('u', 'managed', 'running', NULL, NULL, 10, NULL)`,
		`('t1', 'a', 'running', NULL, NULL), ('t2', 'a', 'cancelled', NULL, 'Subagent run killed.'),
		('t3', 'm', 'running', 'agent:a:sub', NULL), ('t4', 'u', 'running', 'agent:b:sub', NULL)`)
	s.gives(codeConflict)(s.Cancel(ctx, "a", new(int64(7))))
	s.gives("")(s.Cancel(ctx, "agent:a:main", nil))
	s.gives("")(s.Cancel(ctx, "m", nil))
	s.gives(codeUnverified)(s.Cancel(ctx, "u", nil))
	s.holds("a cancelled 2 1000 1000 1000;m cancelled 2 1000 1000 1000;u running 0 10;", flowStates)
	s.holds("t1;t2;t3;", "SELECT task_id FROM task_runs WHERE status = 'cancelled' AND error = ? ORDER BY 1", cancelReason)
}

func TestBesideAGatewayThatDoesNotAnswer(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	s.seed(`('a', 'managed', 'running', NULL, NULL, 10, NULL), ('idle', 'managed', 'waiting', NULL, NULL, 10, NULL)`,
		`('t', 'a', 'running', NULL, NULL)`)
	s.lockAsGateway()
	refused := s.gives(codeGatewayRunning)(s.Finish(ctx, Change{Target: at("a", 0)}))
	if !strings.Contains(refused.Message, "Stop the Gateway") {
		t.Error(refused.Message)
	}
	s.gives(codeGatewayRunning)(s.End(ctx, Report{TaskID: "t", Status: "failed"}))
	s.gives("")(s.Cancel(ctx, "idle", nil))
	left := s.gives(codeChildrenActive)(s.Cancel(ctx, "a", nil))
	if !strings.Contains(left.Message, "task t has not stopped") {
		t.Error(left.Message)
	}
	s.gives(codeCancelRequested)(s.AddTask(ctx, NewTask{Target: at("a", 1), Task: "More"}))
	s.gives(codeCancelRequested)(s.Finish(ctx, Change{Target: at("a", 1)}))
	s.holds("a running 1 1000 1000;idle cancelled 2 1000 1000 1000;", flowStates)
	if preview, err := s.Maintain(ctx, false); err != nil || !slices.Equal(preview.Interrupted, []string{"a"}) {
		t.Errorf("%+v, %v", preview, err)
	}

	own := s.newFlow()
	s.gives("")(s.Progress(ctx, Report{
		TaskID: s.gives("")(s.AddTask(ctx, NewTask{Target: at(own, 0), Task: "Gather"})).Task.TaskID,
	}))
	s.gives("")(s.Cancel(ctx, own, nil))
	s.holds("cancelled;", "SELECT status FROM task_runs WHERE parent_flow_id = ?", own)
}

func TestTheLastChildsEndFinishesACancel(t *testing.T) {
	s := newSite(t)
	s.seed(`('a', 'managed', 'running', NULL, 20, 20, NULL)`, `('t', 'a', 'running', NULL, NULL)`)
	s.gives("")(s.End(t.Context(), Report{TaskID: "t", Status: "succeeded"}))
	s.holds("a cancelled 1 20 1000 1000;", flowStates)
}

func TestMaintenance(t *testing.T) {
	s := newSite(t)
	s.seed(`('busy', 'managed', 'running', NULL, 20, 20, NULL), ('late', 'task_mirrored', 'succeeded', NULL, NULL, 50, 20),
		('old', 'managed', 'failed', NULL, NULL, 1000, 1000), ('open', 'managed', 'blocked', NULL, NULL, 10, NULL),
		('stuck', 'managed', 'waiting', NULL, 20, 20, NULL), ('young', 'managed', 'failed', NULL, NULL, 1001, 1001)`,
		`('t', 'busy', 'running', NULL, NULL), ('over', 'old', 'failed', NULL, NULL)`)
	s.now = s.now.Add(7 * day)
	before := s.query(flowStates)
	for _, apply := range []bool{false, true} {
		s.holds(before, flowStates)
		report, err := s.Maintain(t.Context(), apply)
		got := report.Counts
		if err != nil || got.TaskFlows.Reconciled != 2 || got.TaskFlows.Pruned != 1 || got.Tasks.Pruned != 1 {
			t.Fatalf("%+v, %v", got, err)
		}
	}
	s.holds(
		"busy running 0 20 20;late succeeded 1 20 20;open blocked 0 10;stuck cancelled 1 20 604801000 604801000;young "+
			"failed 0 1001 1001;",
		flowStates,
	)
	s.holds("t;", "SELECT task_id FROM task_runs")
}

func TestMaintenanceBesideAGatewayPrunesOnlyItsOwn(t *testing.T) {
	s := newSite(t)
	s.seed(`('old', 'managed', 'failed', NULL, NULL, 10, 10), ('stuck', 'managed', 'waiting', NULL, 20, 20, NULL)`, "")
	s.lockAsGateway()
	s.gives("")(s.Finish(t.Context(), Change{Target: at(s.newFlow(), 0)}))
	s.now = s.now.Add(7*day + time.Hour)
	report, err := s.Maintain(t.Context(), true)
	if err != nil || report.Code != codeGatewayRunning || report.Counts.TaskFlows.Pruned != 1 {
		t.Errorf("%+v, %v", report, err)
	}
	s.holds("old failed;stuck cancelled;", "SELECT flow_id || ' ' || status FROM flow_runs ORDER BY 1")
	s.holds("", "SELECT id FROM "+marksTable)
}

func TestCancelMissing(t *testing.T) {
	s := newSite(t)
	s.seed(`('a', 'managed', 'blocked', 'gone', NULL, 10, NULL), ('b', 'managed', 'blocked', 'gone', NULL, 10, NULL),
		('ended', 'managed', 'blocked', 'gone', NULL, 10, 10), ('fine', 'managed', 'blocked', 't', NULL, 10, NULL)`,
		`('t', 'fine', 'running', NULL, NULL), ('other', 'b', 'running', NULL, NULL)`)
	for cancelled, dryRun := range []bool{true, false} {
		if bulk, err := s.CancelMissing(t.Context(), dryRun); err != nil || bulk.Count != 2 || bulk.Cancelled != 2*cancelled {
			t.Fatalf("%+v, %v", bulk, err)
		}
	}
	s.holds(
		"a cancelled 2 1000 1000 1000;b cancelled 2 1000 1000 1000;ended blocked 0 10 10;fine blocked 0 10;", flowStates,
	)
}
