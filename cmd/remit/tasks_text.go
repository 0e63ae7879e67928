package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/remit/remit/internal/taskflow"
	"github.com/remit/remit/internal/term"
)

func printFlowList(w io.Writer, flows []taskflow.FlowView) {
	rows := make([][]string, len(flows))
	for i, f := range flows {
		rows[i] = []string{
			term.Clean(f.FlowID), f.SyncMode, flowStatus(f.Flow), strconv.FormatInt(f.Revision, 10),
			fmt.Sprintf("%d/%d", f.TaskSummary.Active, f.TaskSummary.Total), term.Brief(f.CurrentStep, 20), term.Brief(f.Goal, 60),
		}
	}
	printCounted(w, []string{"FLOW", "MODE", "STATUS", "REVISION", "ACTIVE TASKS", "STEP", "GOAL"}, rows, term.Count(len(flows), "flow"))
}

func printTaskList(w io.Writer, tasks []taskflow.Task) {
	rows := make([][]string, len(tasks))
	for i, t := range tasks {
		rows[i] = []string{term.Clean(t.TaskID), t.Runtime, runStatus(t.ShownStatus()), t.DeliveryStatus, term.Brief(cmp.Or(t.Label, t.Task), 40), term.Brief(taskNews(t), 40)}
	}
	printCounted(w, []string{"TASK", "RUNTIME", "STATUS", "DELIVERY", "LABEL", "LATEST"}, rows, term.Count(len(tasks), "task"))
}

func printTaskAudit(w io.Writer, report taskflow.AuditReport) {
	rows := make([][]string, len(report.Findings))
	for i, f := range report.Findings {
		severity, age := term.Warn(f.Severity), ""
		if f.Severity == taskflow.SeverityError {
			severity = term.Bad(f.Severity)
		}
		if f.AgeMs != nil {
			age = roughAge(time.Duration(*f.AgeMs) * time.Millisecond)
		}
		rows[i] = []string{severity, f.Code, f.Kind, term.Clean(f.ID), age, term.Clean(f.Detail)}
	}
	all := report.Summary.Combined
	total := term.Count(all.Errors, "error") + ", " + term.Count(all.Warnings, "warning")
	if report.Displayed < report.Count {
		total += fmt.Sprintf("; %d shown", report.Displayed)
	}
	printCounted(w, []string{"SEVERITY", "CODE", "KIND", "ID", "AGE", "DETAIL"}, rows, total)
}

func printCounted(w io.Writer, header []string, rows [][]string, total string) {
	if len(rows) > 0 {
		term.Table(w, "", header, rows)
	}
	fmt.Fprintln(w, total)
}

func printTaskRecord(w io.Writer, t taskflow.Task) {
	printFacts(w, "task", t.TaskID, "status", t.ShownStatus(), "runtime", t.Runtime, "label", t.Label, "flow", t.ParentFlowID,
		"owner", t.OwnerKey, "agent", t.AgentID, "session", t.ChildSessionKey, "run", t.RunID,
		"delivery", t.DeliveryStatus, "notify", t.NotifyPolicy, "created", stamp(&t.CreatedAt), "started", stamp(t.StartedAt),
		"last event", stamp(t.LastEventAt), "ended", stamp(t.EndedAt), "cleanup", stamp(t.CleanupAfter),
		"progress", t.ProgressSummary, "summary", *cmp.Or(t.TerminalSummary, new(string)), "error", t.Error, "prompt", t.Task)
}

// printFacts takes names and values in turn, and leaves out the empty ones.
func printFacts(w io.Writer, facts ...string) {
	for fact := range slices.Chunk(facts, 2) {
		if fact[1] != "" {
			fmt.Fprintln(w, term.Dim(fmt.Sprintf("%-13s", fact[0])), term.Clean(fact[1]))
		}
	}
}

func taskNews(t taskflow.Task) string {
	return cmp.Or(t.Error, *cmp.Or(t.TerminalSummary, new(string)), t.ProgressSummary)
}

func flowStatus(f taskflow.Flow) string {
	if f.CancelRequestedAt != nil && !f.Terminal() {
		return runStatus(f.Status) + ", cancelling"
	}
	return runStatus(f.Status)
}

func runStatus(status string) string {
	switch status {
	case taskflow.Succeeded:
		return term.Good(status)
	case taskflow.Failed, taskflow.TimedOut, taskflow.Lost:
		return term.Bad(status)
	case taskflow.Waiting, taskflow.Blocked:
		return term.Warn(status)
	}
	return status
}

func stamp(at *int64) string {
	if at == nil {
		return ""
	}
	return time.UnixMilli(*at).UTC().Format(time.RFC3339)
}

func roughAge(age time.Duration) string {
	switch {
	case age >= 48*time.Hour:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	case age >= 2*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	}
	return fmt.Sprintf("%dm", age/time.Minute)
}
