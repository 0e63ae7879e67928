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
	//go:embed audit_page/picture.js
	auditPicture string
	//go:embed audit_page/paths.js
	auditPaths string
	//go:embed audit_page/lookup.js
	auditLookup string
	//go:embed audit_page/page.js
	auditScript string
)

// pageHost is what the page shows of a host without its script.
type pageHost struct {
	Label, Summary, Question, Time, State, Grants string
	Partial                                       bool
	NotSeen                                       []string
	Facts                                         []fact
	Tasks                                         []pageTask
}

// pageTask is one of the things to do with which the page leads.
type pageTask struct{ Severity, Title, Who, Fix string }

func pageTasks(findings []audit.Finding, titles map[string]string) (tasks []pageTask) {
	groups, _ := splitFindings(findings)
	for _, group := range groups {
		first := group[0]
		task := pageTask{
			Severity: string(first.Severity), Title: term.Clean(cmp.Or(titles[first.Code], first.Code)),
			Who: firstNames(affected(group)), Fix: term.Clean(first.Fix),
		}
		if slices.ContainsFunc(group, func(f *audit.Finding) bool { return f.Fix != first.Fix }) {
			task.Fix += " The others have their own fixes below."
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// auditHTML writes one page that loads nothing. Its script draws from the results as JSON, and looks routes up in
// their tables, so the page stays light for any number of cards. Without scripts it shows the text report.
func auditHTML(w io.Writer, results []audit.Result) error {
	page, err := template.New("audit").Parse(auditPage)
	if err != nil {
		return err
	}
	rules, err := policy.AuditRules()
	if err != nil {
		return err
	}
	// A browser hashes a script after turning CRLF, which a Windows checkout may have, into LF.
	lf := strings.NewReplacer("\r\n", "\n")
	style, script := lf.Replace(auditStyle), lf.Replace(auditPicture+auditPaths+auditLookup+auditScript)
	view := struct {
		Results   []audit.Stored
		Tables    []graph.Table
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
		e := results[i].Evidence
		host := pageHost{
			Label: label, Summary: AuditSummary(results[i]), Question: "Access review of " + label,
			Time:  e.Time.UTC().Format("2 January 2006, 15:04 UTC"),
			State: term.Clean(e.StateDir), Partial: e.Partial, Facts: evidence(e), Grants: grantsStanding(e),
			Tasks: pageTasks(results[i].Findings, view.Titles),
		}
		if e.Path != "" {
			host.Question = "Who can touch " + term.Clean(e.Path) + "?"
		} else if e.Holder != "" {
			host.Question = "What can " + term.Clean(e.Holder) + " reach?"
		}
		for _, gap := range e.NotSeen {
			host.NotSeen = append(host.NotSeen, term.Clean(gap))
		}
		view.Hosts, findings = append(view.Hosts, host), append(findings, results[i].Findings...)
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
