package render

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

var (
	//go:embed audit_page/page.html
	auditPage string
	//go:embed audit_page/page.css
	auditStyle string
	//go:embed audit_page/common.js
	auditCommon string
	//go:embed audit_page/picture.js
	auditPicture string
	//go:embed audit_page/paths.js
	auditPaths string
	//go:embed audit_page/lookup.js
	auditLookup string
	//go:embed audit_page/page.js
	auditScript string
)

// pageHost is what the page shows of a host without its script. A text with code in it comes as its parts.
type pageHost struct {
	Label, Summary, Question, Holders, Time, State, Grants string
	Partial                                                bool
	Expired                                                []string
	NotSeen                                                [][]string
	Facts                                                  []pageFact
	Tasks                                                  []pageTask
}

type pageFact struct {
	Label string
	Value []string
}

// pageTask is one of the things to do with which the page leads.
type pageTask struct {
	Severity, Title, Who, Expired string
	Fix                           []string
	OtherFixes                    bool
}

func newPageHost(label string, result audit.Result, titles map[string]string, spans codeSpans) pageHost {
	e := result.Evidence
	host := pageHost{
		Label: label, Summary: AuditSummary(result), Question: "Access review of " + label,
		Time: e.Time.UTC().Format("2 January 2006, 15:04 UTC"), State: term.Clean(e.StateDir), Partial: e.Partial,
		Grants: grantsStanding(e), Expired: expiredSuppressions(e), Tasks: pageTasks(result.Findings, titles, spans),
		Holders: holdersLine(result),
	}
	if e.Path != "" {
		host.Question = "Who can touch " + term.Clean(e.Path) + "?"
	} else if e.Holder != "" {
		host.Question, host.Holders = "What can "+term.Clean(e.Holder)+" reach?", ""
	}
	cleanNotes := codeSpans{}
	for _, note := range e.NotSeen {
		parts := cleanParts(spans.of(note))
		host.NotSeen, cleanNotes[term.Clean(note)] = append(host.NotSeen, parts), parts
	}
	for _, f := range evidence(e) {
		host.Facts = append(host.Facts, pageFact{f.Label, cleanNotes.of(f.Value)})
	}
	return host
}

func cleanParts(parts []string) (clean []string) {
	for _, part := range parts {
		clean = append(clean, term.Clean(part))
	}
	return clean
}

func pageTasks(findings []audit.Finding, titles map[string]string, spans codeSpans) (tasks []pageTask) {
	groups, _ := splitFindings(findings)
	for _, group := range groups {
		first := group[0]
		tasks = append(tasks, pageTask{
			Severity: string(first.Severity), Title: term.Clean(cmp.Or(titles[first.Code], first.Code)),
			Who: firstNames(affected(group)), Expired: suppressionNote(first), Fix: cleanParts(spans.of(first.Fix)),
			OtherFixes: slices.ContainsFunc(group, func(f *audit.Finding) bool { return f.Fix != first.Fix }),
		})
	}
	return tasks
}

// auditHTML writes one page that loads nothing. Its script draws from the results as JSON, and looks routes up in
// their tables, so the page stays light for any number of cards. Without scripts it shows the text report.
func auditHTML(w io.Writer, results []audit.Result) error {
	odd := func(n int) bool { return n%2 == 1 }
	page, err := template.New("audit").Funcs(template.FuncMap{"odd": odd}).Parse(auditPage)
	if err != nil {
		return err
	}
	rules, err := policy.AuditRules()
	if err != nil {
		return err
	}
	// A browser hashes a script after turning CRLF, which a Windows checkout may have, into LF.
	lf := strings.NewReplacer("\r\n", "\n")
	style, script := lf.Replace(auditStyle), lf.Replace(auditCommon+auditPicture+auditPaths+auditLookup+auditScript)
	view := struct {
		Results   []audit.Stored
		Tables    []graph.Table
		Words     []findingWords
		Hosts     []pageHost
		Titles    map[string]string
		Tally     tally
		Text, CSP string
		Style     template.CSS
		Script    template.JS
	}{Titles: map[string]string{}, Style: template.CSS(style), Script: template.JS(script)}
	view.CSP = fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; "+
		"form-action 'none'; require-trusted-types-for 'script'", cspHash(style), cspHash(script))
	for _, rule := range rules {
		view.Titles[rule.Code] = rule.Title
	}
	for _, result := range results {
		view.Tables = append(view.Tables, graph.New(result.Graph, "").Table())
		result.Graph, result.IfEnforced = nil, nil
		view.Results = append(view.Results, result.Stored())
	}
	var findings []audit.Finding
	for i, label := range hostLabels(results) {
		result, spans := results[i], codeSpansOf(results[i])
		view.Hosts = append(view.Hosts, newPageHost(label, result, view.Titles, spans))
		view.Words, findings = append(view.Words, findingWordsOf(result, spans)), append(findings, result.Findings...)
	}
	var text, filled bytes.Buffer
	auditText(&text, results)
	view.Tally, view.Text = countFindings(findings), text.String()
	if err := page.Execute(&filled, view); err != nil {
		return err
	}
	return escapeHidden(w, filled.Bytes())
}

func cspHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
