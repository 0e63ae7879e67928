package flows

import "time"

const (
	kindTask = "task"
	kindFlow = "task_flow"

	minuteMs       = int64(time.Minute / time.Millisecond)
	queuedLimitMs  = 10 * minuteMs
	silenceLimitMs = 30 * minuteMs
	cancelLimitMs  = 5 * minuteMs
	lostKeptMs     = 24 * 60 * minuteMs
)

// reporter takes a finding about the record at hand. An age is nil where none applies.
type reporter func(severity, code, detail string, age *int64)

func (r *Registry) findings(now int64) []Finding {
	findings := make([]Finding, 0, len(r.Flows))
	for _, row := range r.Damage {
		kind := kindFlow
		if row.Table == TasksTable.Name {
			kind = kindTask
		}
		findings = append(findings, Finding{
			Kind: kind, Severity: SeverityError, Code: RestoreFailed, Detail: row.String(), Status: "n/a", ID: row.ID,
		})
	}
	for _, t := range r.Tasks {
		auditTask(t, now, func(severity, code, detail string, age *int64) {
			shown := t.Redacted()
			findings = append(findings, Finding{
				kindTask, severity, code, detail, age, t.Status, t.TaskID, &shown, nil, t.CreatedAt,
			})
		})
	}
	for _, f := range r.Flows {
		r.auditFlow(f, now, func(severity, code, detail string, age *int64) {
			shown := f.Redacted(r.tasksOf(f.FlowID)...)
			findings = append(findings, Finding{
				kindFlow, severity, code, detail, age, f.Status, f.FlowID, nil, &shown, f.CreatedAt,
			})
		})
	}
	return findings
}

func auditTask(t Task, now int64, report reporter) {
	age := max(0, now-timeOr(t.LastEventAt, timeOr(t.StartedAt, t.CreatedAt)))
	switch {
	case t.Status == Queued && age >= queuedLimitMs:
		report(SeverityWarn, "stale_queued", "queued, with no event for 10 minutes or more", &age)
	case t.Status == Running && age >= silenceLimitMs:
		report(SeverityError, "stale_running", "running, with no event for 30 minutes or more", &age)
	case t.Status == Lost && t.CleanupAfter != nil &&
		min(*t.CleanupAfter, timeOr(t.EndedAt, t.CreatedAt)+lostKeptMs) > now:
		report(SeverityWarn, "lost", "its run is gone; the record is kept until its cleanup time", &age)
	case t.Status == Lost:
		report(SeverityError, "lost", "its run is gone, and the record has not been cleaned up", &age)
	}
	if t.DeliveryStatus == Failed && t.NotifyPolicy != "silent" {
		report(SeverityWarn, "delivery_failed", "its result did not reach the requester", &age)
	}
	if !t.Active() && t.Status != Lost && t.CleanupAfter == nil {
		report(SeverityWarn, "missing_cleanup", "ended, with no cleanup time", &age)
	}
	// Loading has put the times in order, so no other inconsistency is left.
	if t.Active() && timeOr(t.EndedAt, 0) != 0 {
		report(SeverityWarn, "inconsistent_timestamps", "active, yet it has an end time", nil)
	}
}

func (r *Registry) auditFlow(f Flow, now int64, report reporter) {
	age := max(0, now-f.UpdatedAt)
	silent := age >= silenceLimitMs && (f.Status == Running || f.Status == Waiting || f.Status == Blocked)
	severity := SeverityWarn
	if f.Status == Running {
		severity = SeverityError
	}
	if silent && !f.Terminal() {
		report(severity, "stale_"+f.Status, f.Status+", with no change for 30 minutes or more", &age)
	}
	if asked := now - timeOr(f.CancelRequestedAt, now); asked >= cancelLimitMs && !f.settled() && !r.hasPending(f.FlowID) {
		report(
			SeverityWarn, "cancel_stuck", "a cancel was asked for and no child is pending, yet it is not cancelled", &asked,
		)
	}
	if silent && f.SyncMode == Managed && len(r.children[f.FlowID])+len(r.unreadable[f.FlowID]) == 0 &&
		!f.saysWhatItAwaits() {
		report(severity, "missing_linked_tasks", "it has no task, and names nothing that it waits for", &age)
	}
	if r.MissesTask(f) {
		report(SeverityWarn, "blocked_task_missing", "it waits for task "+f.BlockedTaskID+", which it does not have", &age)
	}
	if disorder := f.timeDisorder(); disorder != "" {
		report(SeverityWarn, "inconsistent_timestamps", disorder, nil)
	}
}

func (f Flow) saysWhatItAwaits() bool {
	return f.BlockedTaskID != "" || f.BlockedSummary != "" || len(f.WaitJSON) > 0 && f.WaitJSON.Kind() != 'n'
}

func (f Flow) timeDisorder() string {
	ended := timeOr(f.EndedAt, 0)
	switch {
	case f.UpdatedAt < f.CreatedAt:
		return "changed before it was created"
	case ended != 0 && ended < f.CreatedAt:
		return "ended before it was created"
	case ended != 0 && ended < f.UpdatedAt:
		return "changed after it ended"
	}
	return ""
}
