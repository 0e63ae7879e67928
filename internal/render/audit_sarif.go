package render

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// auditSARIF writes findings and evidence as SARIF 2.1.0, with a run for each host.
func auditSARIF(w io.Writer, results []audit.Result) error {
	builtIn, err := policy.AuditRules()
	if err != nil {
		return err
	}
	log := sarifLog{Schema: sarifSchema, Version: "2.1.0"}
	for i, label := range hostLabels(results) {
		log.Runs = append(log.Runs, newSARIFRun(results[i], builtIn))
		if len(results) > 1 {
			log.Runs[i].Automation = &sarifAutomation{"remit/" + label + "/"} // GitHub takes one run for each category
		}
	}
	var text bytes.Buffer
	if err := encode(&text, log, publicJSON, jsontext.EscapeForHTML(true)); err != nil {
		return err
	}
	return escapeHidden(w, text.Bytes())
}

func newSARIFRun(result audit.Result, builtIn []policy.Rule) sarifRun {
	e := result.Evidence
	state := url.URL{Scheme: "file", Path: strings.TrimSuffix(path.Join("/", filepath.ToSlash(e.StateDir)), "/") + "/"}
	run := sarifRun{
		Invocations: []sarifInvocation{newSARIFInvocation(e)},
		BaseIDs:     map[string]sarifArtifact{"STATE": {URI: state.String()}},
		Results:     make([]sarifResult, 0, len(result.Findings)),
	}
	run.Properties.Evidence = e
	rules, index := []sarifRule{}, map[string]int{}
	describe := func(rule policy.Rule) int {
		if _, known := index[rule.Code]; !known {
			index[rule.Code], rules = len(rules), append(rules, newSARIFRule(rule))
		}
		return index[rule.Code]
	}
	for _, rule := range builtIn {
		describe(rule)
	}
	for _, f := range result.Findings {
		// An operator's rule is known only by its findings.
		run.Results = append(run.Results,
			newSARIFResult(f, e.StateDir, describe(policy.Rule{Code: f.Code, Fix: f.Fix, Severity: string(f.Severity)})))
	}
	run.Tool.Driver = sarifDriver{Name: "remit", Version: e.RemitVersion, Rules: rules}
	return run
}

func newSARIFInvocation(e audit.Evidence) sarifInvocation {
	invocation := sarifInvocation{Successful: !e.Partial, Start: e.Time.UTC().Format(time.RFC3339), Machine: e.Host}
	notify := func(level, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{level, plainSARIF(text)})
	}
	if e.Grants != nil {
		notify("note", grantsStanding(e))
	}
	if e.Baseline != nil && e.Baseline.AsIfEnforced {
		notify("note", asIfEnforced)
	}
	for _, gap := range e.NotSeen {
		notify("warning", "Not seen: "+gap)
	}
	for _, use := range e.Suppressions {
		if use.Status != "active" {
			notify("warning", "Suppression "+SuppressionUse(use))
		}
	}
	return invocation
}

func newSARIFRule(rule policy.Rule) sarifRule {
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

func newSARIFResult(f audit.Finding, stateDir string, ruleIndex int) sarifResult {
	about := subjectLabel(f.Subject)
	if !strings.Contains(f.Message, f.Path) {
		about += " at " + f.Path
	}
	text := about + ": " + f.Message + " Fix: " + f.Fix
	if f.ExpiredSuppression != nil {
		text += " " + suppressionNote(&f)
	}
	r := sarifResult{
		RuleID: f.Code, RuleIndex: ruleIndex, Level: sarifLevel(string(f.Severity)),
		Message:   plainSARIF(text),
		Locations: []sarifLocation{newSARIFLocation(f, stateDir)},
		// GitHub follows an alert by the second key alone.
		Fingerprints: map[string]string{
			audit.FingerprintKey: f.Fingerprint, "primaryLocationLineHash": f.Fingerprint + ":1",
		},
		BaselineState: f.BaselineState,
		Suppressions:  []sarifSuppression{},
	}
	if f.BaselineState == audit.Uncompared {
		r.BaselineState = ""
	}
	r.Properties.Subject, r.Properties.Path, r.Properties.Facts = f.Subject, f.Path, f.Facts
	r.Properties.Parts, r.Properties.ExpiredSuppression = f.Parts, f.ExpiredSuppression
	if s := f.Suppression; s != nil {
		r.Suppressions = append(r.Suppressions, sarifSuppression{
			"external", "accepted", s.Reason, map[string]string{"expires": s.Expires},
		})
	}
	return r
}

// newSARIFLocation gives the line of the config. Code scanning wants a file and a line for every
// finding, so one about a card or a container gets the top of the file that is nearest to it.
func newSARIFLocation(f audit.Finding, stateDir string) sarifLocation {
	at := policy.Line{File: filepath.Join(stateDir, "openclaw.json"), Line: 1}
	if f.Location != nil {
		at = *f.Location
	} else if f.Subject.Kind == "card" || f.Subject.Kind == "board" {
		at.File = filepath.Join(stateDir, statedir.BoardDB)
	}
	file, base := url.URL{Path: filepath.ToSlash(at.File)}, ""
	if inState, err := filepath.Rel(stateDir, at.File); err == nil && filepath.IsLocal(inState) {
		file.Path, base = filepath.ToSlash(inState), "STATE"
	} else if filepath.IsAbs(at.File) {
		file.Scheme, file.Path = "file", path.Join("/", file.Path)
	}
	location := sarifLocation{Logical: []sarifLogical{{Name: f.Subject.Key(), Kind: "resource"}}}
	location.Physical.Artifact = sarifArtifact{URI: file.String(), BaseID: base}
	location.Physical.Region.StartLine = at.Line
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
