package flows

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestThresholdsAreInclusive(t *testing.T) {
	zero := new(int64)
	for _, c := range []struct {
		code    string
		minutes int64
		flow    Flow
		task    Task
	}{
		{"stale_running", 30, Flow{Status: Running}, Task{}},
		{"stale_waiting", 30, Flow{Status: Waiting}, Task{}},
		{"stale_blocked", 30, Flow{Status: Blocked}, Task{}},
		{"missing_linked_tasks", 30, Flow{Status: Waiting, SyncMode: Managed}, Task{}},
		{"cancel_stuck", 5, Flow{Status: Queued, CancelRequestedAt: zero}, Task{}},
		{"stale_queued", 10, Flow{}, Task{Status: Queued}},
		{"stale_running", 30, Flow{}, Task{Status: Running}},
	} {
		r := newRegistry([]Flow{c.flow}, []Task{c.task}, nil)
		at, filter := c.minutes*60_000, AuditFilter{Code: c.code}
		if before, then := r.Audit(at-1, filter).Displayed, r.Audit(at, filter).Displayed; before != 0 || then != 1 {
			t.Errorf("%s: %d findings just before %d minutes and %d then", c.code, before, c.minutes, then)
		}
	}
}

func TestPruningWaitsSevenDaysAndForEveryChild(t *testing.T) {
	const week = 7 * 24 * 3_600_000
	r := newRegistry(
		[]Flow{
			{FlowID: "done", Status: Failed}, {FlowID: "open", Status: Blocked}, {FlowID: "busy", Status: Failed},
			{FlowID: "unsure", Status: Failed},
		},
		[]Task{{ParentFlowID: "busy", Status: Queued}}, []Damage{{FlowID: "unsure"}})
	if plan := r.PlanMaintenance(week - 1); len(plan) != 0 {
		t.Errorf("before a week: %+v", plan)
	}
	if plan := r.PlanMaintenance(week); len(plan) != 1 || plan[0].Flow.FlowID != "done" || plan[0].Action != ActionPrune {
		t.Errorf("after a week: %+v", plan)
	}
}

func FuzzRedaction(f *testing.F) {
	f.Add("Card id: 7", "claim token:")
	f.Add(`claim token: 0123`, "\"\\\xff")
	f.Fuzz(func(t *testing.T, before, after string) {
		const token = "9f1c2d3e-secret"
		prompt := before + "\nClaim token: " + token + "\n" + after
		detail, err := json.Marshal([]string{prompt}, lenient)
		if err != nil {
			t.Fatal(err)
		}
		summary := "used " + token
		shown, err := json.Marshal(Task{Task: prompt, TerminalSummary: &summary, Detail: detail}.Redacted(), lenient)
		if err != nil || strings.Contains(string(shown), token) || summary != "used "+token {
			t.Errorf("shown %s (%v), and the original's summary is %q", shown, err, summary)
		}
	})
}
