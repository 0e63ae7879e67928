package report

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/term"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// AuditSARIF writes a review's findings and evidence as SARIF 2.1.0.
func AuditSARIF(w io.Writer, result audit.Result) error {
	e := result.Evidence
	state := url.URL{Scheme: "file", Path: strings.TrimSuffix(path.Join("/", filepath.ToSlash(e.StateDir)), "/") + "/"}
	run := sarifRun{
		Invocations: []sarifInvocation{newSARIFInvocation(e)},
		BaseIDs:     map[string]sarifArtifact{"STATE": {URI: state.String()}},
		Results:     make([]sarifResult, 0, len(result.Findings)),
	}
	run.Properties.Evidence = e
	rules, index := []sarifRule{}, map[string]int{}
	describe := func(rule audit.Rule) int {
		if _, known := index[rule.Code]; !known {
			index[rule.Code], rules = len(rules), append(rules, newSARIFRule(rule))
		}
		return index[rule.Code]
	}
	for _, rule := range result.Rules {
		describe(rule)
	}
	for _, f := range result.Findings {
		// An operator's rule is known only by its findings.
		run.Results = append(run.Results, newSARIFResult(f, describe(audit.Rule{Code: f.Code, Fix: f.Fix, Severity: f.Severity})))
	}
	run.Tool.Driver = sarifDriver{Name: "remit", Version: e.RemitVersion, Rules: rules}
	return json.NewEncoder(w).Encode(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func newSARIFInvocation(e audit.Evidence) sarifInvocation {
	invocation := sarifInvocation{Successful: !e.Partial, Start: e.Time.UTC().Format(time.RFC3339), Machine: e.Host}
	notify := func(text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", plainSARIF(text)})
	}
	for _, gap := range e.NotSeen {
		notify("Not seen: " + gap)
	}
	for _, use := range e.Suppressions {
		if use.Status != "active" {
			notify("Suppression " + SuppressionUse(use))
		}
	}
	return invocation
}

func newSARIFRule(rule audit.Rule) sarifRule {
	title := cmp.Or(rule.Title, rule.Code)
	r := sarifRule{
		ID: rule.Code, Short: plainSARIF(title),
		Full: plainSARIF(cmp.Or(rule.Description, title)), Help: plainSARIF(cmp.Or(rule.Fix, title)),
	}
	r.Configuration.Level = sarifLevel(rule.Severity)
	r.Properties.Tags = []string{"security"}
	// GitHub reads these scores as high, medium and low.
	r.Properties.Severity = map[string]string{"error": "8.0", "warning": "5.0", "info": "1.0"}[rule.Severity]
	return r
}

func newSARIFResult(f audit.Finding, ruleIndex int) sarifResult {
	about := subjectLabel(f.Subject)
	if !strings.Contains(f.Message, f.Path) {
		about += " at " + f.Path
	}
	r := sarifResult{
		RuleID: f.Code, RuleIndex: ruleIndex, Level: sarifLevel(f.Severity),
		Message:   plainSARIF(about + ": " + f.Message + " Fix: " + f.Fix),
		Locations: []sarifLocation{newSARIFLocation(f.Subject)},
		// GitHub follows an alert by the second key alone.
		Fingerprints:  map[string]string{audit.FingerprintKey: f.Fingerprint, "primaryLocationLineHash": f.Fingerprint + ":1"},
		BaselineState: f.BaselineState,
		Suppressions:  []sarifSuppression{},
	}
	r.Properties.Subject, r.Properties.Path = f.Subject, f.Path
	if s := f.Suppression; s != nil {
		r.Suppressions = append(r.Suppressions, sarifSuppression{"external", "accepted", s.Reason, map[string]string{"expires": s.Expires}})
	}
	return r
}

// newSARIFLocation anchors a finding to the usual file of its subject: code scanning wants a
// relative path and a line, and a host path is neither.
func newSARIFLocation(s audit.Subject) sarifLocation {
	location := sarifLocation{Logical: []sarifLogical{{Name: s.Kind + ":" + s.ID, Kind: "resource"}}}
	location.Physical.Artifact = sarifArtifact{URI: "openclaw.json", BaseID: "STATE"}
	if s.Kind == "card" || s.Kind == "board" {
		location.Physical.Artifact.URI = openclaw.BoardDB
	}
	location.Physical.Region.StartLine = 1
	return location
}

func sarifLevel(severity string) string {
	if severity == "error" || severity == "warning" {
		return severity
	}
	return "note"
}

// Even in SARIF's plain text, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func plainSARIF(text string) sarifText { return sarifText{sarifEscapes.Replace(term.Clean(text))} }
