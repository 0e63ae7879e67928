package flows

import (
	"cmp"
	"slices"
)

// The severities of a finding.
const (
	SeverityWarn  = "warn"
	SeverityError = "error"
)

// RestoreFailed is the code for a row that OpenClaw cannot load.
const RestoreFailed = "restore_failed"

// The audit's codes, by what they are about.
var (
	TaskCodes = []string{
		"stale_queued", "stale_running", "lost", "delivery_failed", "missing_cleanup", "inconsistent_timestamps",
	}
	FlowCodes = []string{
		RestoreFailed, "stale_running", "stale_waiting", "stale_blocked", "cancel_stuck", "missing_linked_tasks",
		"blocked_task_missing", "inconsistent_timestamps",
	}
)

// Finding is one thing that is wrong with a flow or a task. The record in it is redacted.
type Finding struct {
	Kind     string `json:"kind"` // task or task_flow
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Detail   string `json:"detail"`
	AgeMs    *int64 `json:"ageMs,omitzero"`
	Status   string `json:"status"`
	ID       string `json:"token"`
	Task     *Task  `json:"task,omitzero"`
	Flow     *Flow  `json:"flow,omitzero"`

	createdAt int64
}

// AuditFilter narrows the findings that are shown. Zero values narrow nothing.
type AuditFilter struct {
	Severity, Code string
	Limit          int
}

// AuditReport is the answer of tasks audit.
type AuditReport struct {
	Count         int `json:"count"`
	FilteredCount int `json:"filteredCount"`
	Displayed     int `json:"displayed"`
	Filters       struct {
		Severity *string `json:"severity"`
		Code     *string `json:"code"`
		Limit    *int    `json:"limit"`
	} `json:"filters"`
	Summary struct {
		AuditSummary
		Combined AuditCounts `json:"combined"`
	} `json:"summary"`
	Findings []Finding `json:"findings"`
}

// AuditSummary counts the findings about tasks and, apart, those about flows.
type AuditSummary struct {
	AuditCounts
	TaskFlows AuditCounts `json:"taskFlows"`
}

// AuditCounts counts findings by severity and by code.
type AuditCounts struct {
	Total    int            `json:"total"`
	Warnings int            `json:"warnings"`
	Errors   int            `json:"errors"`
	ByCode   map[string]int `json:"byCode,omitzero"`
}

func countsOf(codes []string) AuditCounts {
	counts := AuditCounts{ByCode: map[string]int{}}
	for _, code := range codes {
		counts.ByCode[code] = 0
	}
	return counts
}

func (c *AuditCounts) add(finding Finding) {
	c.Total++
	if finding.Severity == SeverityError {
		c.Errors++
	} else {
		c.Warnings++
	}
	if c.ByCode != nil {
		c.ByCode[finding.Code]++
	}
}

// Audit judges every record at a time in Unix milliseconds. Errors come first, then the
// greatest age, then the oldest record. The summary counts all findings, whatever the filter.
func (r *Registry) Audit(now int64, filter AuditFilter) AuditReport {
	report := AuditReport{Findings: r.findings(now)}
	summary := &report.Summary
	summary.AuditSummary = AuditSummary{countsOf(TaskCodes), countsOf(FlowCodes)}
	for _, finding := range report.Findings {
		summary.Combined.add(finding)
		if finding.Kind == kindTask {
			summary.add(finding)
		} else {
			summary.TaskFlows.add(finding)
		}
	}
	shown := slices.DeleteFunc(report.Findings, func(f Finding) bool {
		return filter.Severity != "" && f.Severity != filter.Severity || filter.Code != "" && f.Code != filter.Code
	})
	report.Count, report.FilteredCount = summary.Combined.Total, len(shown)
	report.Findings = mostUrgent(shown, cmp.Or(filter.Limit, len(shown)))
	report.Displayed = len(report.Findings)
	report.Filters.Severity, report.Filters.Code = unlessZero(filter.Severity), unlessZero(filter.Code)
	report.Filters.Limit = unlessZero(filter.Limit)
	return report
}

// mostUrgent sorts positions rather than findings, which are large to move.
func mostUrgent(findings []Finding, limit int) []Finding {
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &findings[i], &findings[j]
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), // "error" sorts before "warn"
			cmp.Compare(b.ageRank(), a.ageRank()), cmp.Compare(a.createdAt, b.createdAt), i-j)
	})
	sorted := make([]Finding, min(limit, len(order)))
	for i := range sorted {
		sorted[i] = findings[order[i]]
	}
	return sorted
}

// ageRank puts a flow before a task of the same age. OpenClaw reads the clock again for flows,
// so there they come out a moment older.
func (f *Finding) ageRank() int64 {
	age := timeOr(f.AgeMs, -1)
	if age > 0 && f.Kind == kindFlow {
		return 2*age + 1
	}
	return 2 * age
}
