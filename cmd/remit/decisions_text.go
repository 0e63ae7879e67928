package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
)

func recordVerdict(r decisions.Record) string {
	switch {
	case r.Allow:
		return term.Good("allowed")
	case r.Mode == decisions.ModeObserve:
		return term.Warn("would deny")
	}
	return term.Bad("denied")
}

func writeRecords(w io.Writer, records []decisions.Record) {
	var rows [][]string
	for _, r := range records {
		rows = append(rows, []string{
			r.Time.Local().Format(time.DateTime), term.Clean(r.ID), recordVerdict(r), fmt.Sprintf("%.8s", term.Clean(r.CardID)),
			term.Brief(r.Title, 32), term.Clean(r.Agent), term.Clean(r.Caller), term.Clean(strings.Join(r.Codes(), ", ")),
		})
	}
	term.Table(w, "", []string{"TIME", "DECISION", "VERDICT", "CARD", "TITLE", "AGENT", "CALLER", "REASONS"}, rows)
}

func writeRecord(w io.Writer, r decisions.Record) {
	rows := [][]string{{"verdict", recordVerdict(r)}}
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, term.Clean(value)})
		}
	}
	add("decision", r.ID)
	add("time", r.Time.Local().Format(time.RFC3339))
	add("mode", r.Mode)
	add("card", r.CardID)
	add("title", r.Title)
	add("card blocked", map[bool]string{true: "yes", false: "no"}[r.Blocked])
	add("agent", r.Agent)
	add("caller", r.Caller)
	add("authority", report.Authority(r.Authority))
	add("session", r.SessionKey)
	add("run", r.RunID)
	add("source", r.Source)
	add("policy", r.PolicyDigest)
	add("warnings", strings.Join(r.Warnings, ", "))
	term.Table(w, "", nil, rows)
	for _, reason := range r.Reasons {
		fmt.Fprintf(w, "\n%s\n  %s\n", term.Bad(term.Clean(reason.Code)), term.Clean(reason.Message))
	}
}
