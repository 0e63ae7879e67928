package render

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

const (
	shownNarrowed = 20
	asIfEnforced  = "The agents were also compared as if the grants were enforced, both then and now."
)

func verb(writable bool) string {
	if writable {
		return "write"
	}
	return "read"
}

// fact is one line of a review's evidence, ready to show. A run of lines has its label on the first.
type fact struct{ Label, Value string }

func evidence(e audit.Evidence) []fact {
	var facts []fact
	add := func(label string, values ...string) {
		for _, value := range values {
			facts, label = append(facts, fact{label, term.Clean(value)}), ""
		}
	}
	var engines []string
	for _, engine := range append(
		[]audit.EngineEvidence{{Address: e.Engine, Answered: e.EngineAnswered, Version: e.EngineVersion}}, e.OtherEngines...,
	) {
		state := " (did not answer)"
		if engine.Answered {
			state = " (version " + cmp.Or(engine.Version, "unknown") + ")"
		}
		engines = append(engines, strings.TrimSpace(engine.Address+state))
	}
	add("Host", e.Host)
	add("Time", e.Time.UTC().Format(time.RFC3339))
	add("State", e.StateDir)
	add("Releases", "OpenClaw "+e.OpenClawRelease+", remit "+e.RemitVersion)
	add("Engine", engines...)
	add("Config digest", e.ConfigDigest)
	add("Policy digest", e.PolicyDigest)
	if e.Path != "" {
		add("Only for path", e.Path)
	}
	if e.Holder != "" {
		add("Only holder", e.Holder)
	}
	if e.Proposed != "" {
		add("Proposed", e.Proposed)
	}
	if e.Grants != nil {
		add("Grants", e.Grants.File, grantsStanding(e))
	}
	if b := e.Baseline; b != nil {
		add("Baseline", fmt.Sprintf("%s (%s of it not found now)", b.File, term.Count(b.Absent, "finding")))
		if b.AsIfEnforced {
			add("Assumed", asIfEnforced)
		}
		add("Not compared", b.Uncompared...)
		add("Narrowed", narrowedLines(b.Narrowed, e.Protected())...)
	}
	var approvals []string
	for _, a := range e.Approvals {
		approvals = append(approvals, "card "+shortID(a.CardID)+": "+approvalLine(a))
	}
	add("Approvals", approvals...)
	suppressions := []string{cmp.Or(e.SuppressionsFile, "none")}
	for _, use := range e.Suppressions {
		suppressions = append(suppressions, SuppressionUse(use))
	}
	add("Suppressions", suppressions...)
	add("Not seen", e.NotSeen...)
	if len(e.NotSeen) == 0 {
		add("Not seen", "nothing")
	}
	return facts
}

func narrowedLines(lost []audit.Access, protected audit.Protected) (lines []string) {
	for _, a := range lost[:min(len(lost), shownNarrowed)] {
		lines = append(lines,
			fmt.Sprintf("%s can no longer %s %s (it was via %s)", subjectLabel(a.Holder), verb(a.Writable),
				pathLabel(a, protected), a.Via))
	}
	if more := len(lost) - shownNarrowed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more; --json has them all", more))
	}
	return lines
}

// SuppressionUse says in a line what a suppression did.
func SuppressionUse(use audit.SuppressionUse) string {
	selectors := strings.Join(
		strings.Fields(strings.Join([]string{use.Code, use.Subject, use.Path, use.Fingerprint}, " ")), " ",
	)
	return fmt.Sprintf("%s: %s, until %s, matches %s (%s)",
		use.Status, selectors, use.Expires, term.Count(use.Matches, "finding"), use.Reason)
}

// tally counts findings. Those that are suppressed or in the baseline count under no severity.
type tally struct{ Errors, Warnings, Infos, Suppressed, Unchanged, Uncompared int }

func countFindings(findings []audit.Finding) (t tally) {
	for _, f := range findings {
		switch {
		case f.Suppression != nil:
			t.Suppressed++
		case f.BaselineState == audit.Unchanged:
			t.Unchanged++
		case f.BaselineState == audit.Uncompared:
			t.Uncompared++
		case f.Severity == policy.Error:
			t.Errors++
		case f.Severity == policy.Warning:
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
	if t.Uncompared > 0 {
		line += fmt.Sprintf("; %d that the baseline cannot be compared on", t.Uncompared)
	}
	if result.Evidence.Partial {
		line += "; the review is partial"
	}
	return line
}

// AuditFormats names the formats that [Audit] writes.
var AuditFormats = []string{"text", "json", "sarif", "html", "mermaid"}

// Audit writes the review of a host, or those of several, in one of [AuditFormats].
func Audit(w io.Writer, format string, results ...audit.Result) error {
	switch {
	case format == "json" && len(results) == 1:
		return JSON(w, results[0])
	case format == "json":
		return JSON(w, audit.Fleet{Version: audit.ResultVersion, Reports: results})
	case format == "sarif":
		return auditSARIF(w, results)
	case format == "html":
		return auditHTML(w, results)
	case format == "mermaid":
		auditMermaid(w, results)
	default:
		auditText(w, results)
	}
	return nil
}

// hostLabels tells apart the installations of one host by their state directories.
func hostLabels(results []audit.Result) (labels []string) {
	installations := map[string]int{}
	for _, result := range results {
		installations[result.Evidence.Host]++
	}
	for _, result := range results {
		label := cmp.Or(result.Evidence.Host, "unnamed host")
		if installations[result.Evidence.Host] > 1 {
			label += " " + result.Evidence.StateDir
		}
		labels = append(labels, term.Clean(label))
	}
	return labels
}

// escapeHidden spells out the characters that hide or reorder text, in JSON or in a script.
func escapeHidden(w io.Writer, text []byte) error {
	for {
		i := bytes.IndexFunc(text, func(r rune) bool {
			return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
		})
		if i < 0 {
			_, err := w.Write(text)
			return err
		}
		r, size := utf8.DecodeRune(text[i:])
		fmt.Fprintf(w, `%s\u%04x`, text[:i], r)
		text = text[i+size:]
	}
}

// AuditReceipt stands in for a review that went to a file.
type AuditReceipt struct {
	Output  string `json:"output"`
	Summary string `json:"summary"`
}

// Write writes it as one line.
func (r AuditReceipt) Write(w io.Writer) { cleanLine(w, "Wrote %s: %s", r.Output, r.Summary) }
