package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

// writeCardLines writes the line that OpenClaw's CLI does. Scripts read it, so it has no colour.
func writeCardLines(w io.Writer, cards ...*workboard.Card) {
	for _, card := range cards {
		line := fmt.Sprintf("%.8s  %-8s  %-6s  %s  %s", card.ID, card.Status, card.Priority, phrase(card.Board(), card.AgentID), card.Title)
		if card.Archived() {
			line += " (archived)"
		}
		fmt.Fprintln(w, term.Clean(line))
	}
}

// writeCardNotes keeps line ends and tabs, and no other control character.
func writeCardNotes(w io.Writer, notes string) {
	for line := range strings.Lines(notes) {
		fmt.Fprintln(w, strings.Join(cleanCells(strings.Split(strings.TrimSuffix(line, "\n"), "\t")...), "\t"))
	}
}

func writeCardDetails(w io.Writer, card *workboard.Card) {
	var rows [][]string
	add := func(name string, parts ...string) {
		if text := phrase(parts...); text != "" {
			rows = append(rows, cleanCells(name, text))
		}
	}
	m := card.Metadata
	add("id", card.ID)
	add("labels", strings.Join(card.Labels, ", "))
	if workspace := m.Automation.Workspace; workspace != nil {
		add("workspace", workspace.Kind, workspace.Path, workspace.Branch)
	}
	add("authority", describeAccess(m.Automation.WorkspaceAccess))
	add("scheduled", boardTime(m.Automation.ScheduledAt))
	add("session", card.Session())
	if m.Claim != nil {
		add("claimed by", m.Claim.OwnerID, "since", boardTime(m.Claim.ClaimedAt))
		add("claim ends", boardTime(m.Claim.ExpiresAt))
	}
	if m.FailureCount > 0 {
		add("failures", fmt.Sprint(m.FailureCount))
	}
	for _, link := range m.Links {
		add("link", link.Type, link.TargetCardID, link.URL, link.Title)
	}
	for _, comment := range m.Comments {
		add("comment", boardTime(comment.CreatedAt), comment.Body)
	}
	for _, proof := range m.Proof {
		add("proof", proof.ID, proof.Status, proof.Label, proof.Command, proof.URL, proof.Note)
	}
	for _, artifact := range m.Artifacts {
		add("artifact", artifact.Label, artifact.Path, artifact.URL)
	}
	for _, file := range m.Attachments {
		add("attachment", file.ID, file.FileName)
	}
	for _, line := range m.WorkerLogs {
		add("log", boardTime(line.CreatedAt), line.Level, line.Message)
	}
	for _, event := range card.Events {
		add("event", boardTime(event.At), event.Kind, event.ToStatus)
	}
	fmt.Fprintln(w)
	term.Table(w, "", nil, rows)
}

func describeAccess(access *workboard.WorkspaceAccess) string {
	switch {
	case access == nil:
		return "none"
	case access.Unrestricted:
		return "unrestricted (the whole host)"
	case access.Writable:
		return "read and write in " + strings.Join(access.Roots, ", ")
	}
	return "read only in " + strings.Join(access.Roots, ", ")
}

func boardTime(unixMilli int64) string {
	if unixMilli == 0 {
		return ""
	}
	return time.UnixMilli(unixMilli).Format(time.DateTime)
}

// phrase joins the parts that are not empty.
func phrase(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func cleanCells(cells ...string) []string {
	for i, cell := range cells {
		cells[i] = term.Clean(cell)
	}
	return cells
}
