package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
)

// fact is one line of a review's evidence, ready to show. A run of lines has its label on the first.
type fact struct{ Label, Value string }

func evidence(e audit.Evidence) []fact {
	var facts []fact
	add := func(label string, values ...string) {
		for _, value := range values {
			facts, label = append(facts, fact{label, term.Clean(value)}), ""
		}
	}
	engine := e.Engine + " (did not answer)"
	if e.EngineAnswered {
		engine = e.Engine + " (version " + cmp.Or(e.EngineVersion, "unknown") + ")"
	}
	add("Host", e.Host)
	add("Time", e.Time.UTC().Format(time.RFC3339))
	add("State", e.StateDir)
	add("Releases", "OpenClaw "+e.OpenClawRelease+", remit "+e.RemitVersion)
	add("Engine", strings.TrimSpace(engine))
	add("Config digest", e.ConfigDigest)
	add("Policy digest", e.PolicyDigest)
	if e.Path != "" {
		add("Only for path", e.Path)
	}
	if b := e.Baseline; b != nil {
		add("Baseline", fmt.Sprintf("%s (%s of it not found now)", b.File, term.Count(b.Absent, "finding")))
	}
	suppressions := []string{cmp.Or(e.SuppressionsFile, "none")}
	for _, use := range e.Suppressions {
		suppressions = append(suppressions, SuppressionUse(use))
	}
	add("Suppressions", suppressions...)
	if add("Not seen", e.NotSeen...); len(e.NotSeen) == 0 {
		add("Not seen", "nothing")
	}
	return facts
}

// SuppressionUse says in a line what a suppression did.
func SuppressionUse(use audit.SuppressionUse) string {
	selectors := strings.Join(strings.Fields(strings.Join([]string{use.Code, use.Subject, use.Path, use.Fingerprint}, " ")), " ")
	return fmt.Sprintf("%s: %s, until %s, matches %s (%s)", use.Status, selectors, use.Expires, term.Count(use.Matches, "finding"), use.Reason)
}

// tally counts findings. Those that are suppressed or in the baseline count under no severity.
type tally struct{ Errors, Warnings, Infos, Suppressed, Unchanged int }

func countFindings(findings []audit.Finding) (t tally) {
	for _, f := range findings {
		switch {
		case f.Suppression != nil:
			t.Suppressed++
		case f.BaselineState == audit.Unchanged:
			t.Unchanged++
		case f.Severity == "error":
			t.Errors++
		case f.Severity == "warning":
			t.Warnings++
		default:
			t.Infos++
		}
	}
	return t
}

// AuditSummary is a review in one line.
func AuditSummary(result audit.Result) string {
	t := countFindings(result.Findings)
	line := fmt.Sprintf("%s, %s, %d info", term.Count(t.Errors, "error"), term.Count(t.Warnings, "warning"), t.Infos)
	if t.Suppressed > 0 {
		line += fmt.Sprintf("; %d suppressed", t.Suppressed)
	}
	if result.Evidence.Baseline != nil {
		line += fmt.Sprintf("; %d already in the baseline", t.Unchanged)
	}
	if result.Evidence.Partial {
		line += "; the review is partial"
	}
	return line
}
