package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/term"
)

// FlowList writes a row for each flow.
func FlowList(w io.Writer, views []flows.FlowView) {
	rowsOf(views, func(f flows.FlowView) []string {
		return []string{
			term.Clean(f.FlowID), f.SyncMode, flowStatus(f.Flow), strconv.FormatInt(f.Revision, 10),
			fmt.Sprintf("%d/%d", f.TaskSummary.Active, f.TaskSummary.Total), term.Brief(f.CurrentStep, 20),
			term.Brief(f.Goal, 60),
		}
	}).write(w, "", "FLOW", "MODE", "STATUS", "REVISION", "ACTIVE TASKS", "STEP", "GOAL")
	fmt.Fprintln(w, term.Count(len(views), "flow"))
}

// TaskList writes a row for each task.
func TaskList(w io.Writer, tasks []flows.Task) {
	rowsOf(tasks, func(t flows.Task) []string {
		return []string{
			term.Clean(t.TaskID), t.Runtime, graded(t.ShownStatus()), t.DeliveryStatus,
			term.Brief(cmp.Or(t.Label, t.Task), 40), term.Brief(taskNews(t), 40),
		}
	}).write(w, "", "TASK", "RUNTIME", "STATUS", "DELIVERY", "LABEL", "LATEST")
	fmt.Fprintln(w, term.Count(len(tasks), "task"))
}

// TaskAudit writes a row for each finding, and their sum.
func TaskAudit(w io.Writer, report flows.AuditReport) {
	var table rows
	for _, f := range report.Findings {
		table = append(table, []string{
			graded(f.Severity), f.Code, f.Kind, term.Clean(f.ID), roughAge(f.AgeMs), term.Clean(f.Detail),
		})
	}
	table.write(w, "", "SEVERITY", "CODE", "KIND", "ID", "AGE", "DETAIL")
	all := report.Summary.Combined
	total := term.Count(all.Errors, "error") + ", " + term.Count(all.Warnings, "warning")
	if report.Displayed < report.Count {
		total += fmt.Sprintf("; %d shown", report.Displayed)
	}
	fmt.Fprintln(w, total)
}

// Task writes all that is known of one task.
func Task(w io.Writer, t flows.Task) {
	namedValues(w, "task", t.TaskID, "status", t.ShownStatus(), "runtime", t.Runtime, "label", t.Label,
		"flow", t.ParentFlowID, "owner", t.OwnerKey, "agent", t.AgentID, "session", t.ChildSessionKey, "run", t.RunID,
		"delivery", t.DeliveryStatus, "notify", t.NotifyPolicy, "created", stamp(&t.CreatedAt), "started", stamp(t.StartedAt),
		"last event", stamp(t.LastEventAt), "ended", stamp(t.EndedAt), "cleanup", stamp(t.CleanupAfter),
		"progress", t.ProgressSummary, "summary", *cmp.Or(t.TerminalSummary, new(string)), "error", t.Error, "prompt", t.Task)
}

// namedValues takes names and values in turn, and leaves out the empty ones.
func namedValues(w io.Writer, facts ...string) {
	for fact := range slices.Chunk(facts, 2) {
		if fact[1] != "" {
			fmt.Fprintln(w, dim(fmt.Sprintf("%-13s", fact[0])), term.Clean(fact[1]))
		}
	}
}

func taskNews(t flows.Task) string {
	return cmp.Or(t.Error, *cmp.Or(t.TerminalSummary, new(string)), t.ProgressSummary)
}

func flowStatus(f flows.Flow) string {
	if f.Cancelling() {
		return graded(f.Status) + ", cancelling"
	}
	return graded(f.Status)
}

func stamp(at *int64) string {
	if at == nil {
		return ""
	}
	return time.UnixMilli(*at).UTC().Format(time.RFC3339)
}

func roughAge(millis *int64) string {
	if millis == nil {
		return ""
	}
	age := time.Duration(*millis) * time.Millisecond
	switch {
	case age >= 48*time.Hour:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	case age >= 2*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	}
	return fmt.Sprintf("%dm", age/time.Minute)
}
