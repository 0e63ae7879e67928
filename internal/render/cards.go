package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// Cards writes the line that OpenClaw's CLI does. Scripts read it, so it has no colour.
func Cards(w io.Writer, cards ...*board.Card) {
	for _, card := range cards {
		title := card.Title
		if card.Archived() {
			title += " (archived)"
		}
		cleanLine(w, "%.8s  %-8s  %-6s  %s  %s",
			card.ID, card.Status, card.Priority, phrase(card.Board(), card.AgentID), title)
	}
}

// Card writes a card's line and its notes, which keep line ends and tabs, and no other control character.
func Card(w io.Writer, card *board.Card) {
	Cards(w, card)
	for line := range strings.Lines(card.Notes) {
		var cleaned rows
		cleaned.add(strings.Split(strings.TrimSuffix(line, "\n"), "\t")...)
		fmt.Fprintln(w, strings.Join(cleaned[0], "\t"))
	}
}

// CardDetails writes all that belongs to a card, one thing to a line.
func CardDetails(w io.Writer, card *board.Card, attempts []board.Attempt, onKernel bool) {
	var facts rows
	m := card.Metadata
	facts.fact("id", card.ID)
	facts.fact("labels", strings.Join(card.Labels, ", "))
	if workspace := m.Automation.Workspace; workspace != nil {
		facts.fact("workspace", workspace.Kind, workspace.Path, workspace.Branch)
	}
	facts.fact("authority", Access(m.Automation.WorkspaceAccess, onKernel))
	facts.fact("scheduled", boardTime(m.Automation.ScheduledAt))
	facts.fact("session", card.Session())
	if m.Claim != nil {
		facts.fact("claimed by", m.Claim.OwnerID, "since", boardTime(m.Claim.ClaimedAt))
		facts.fact("claim ends", boardTime(m.Claim.ExpiresAt))
	}
	if m.FailureCount > 0 {
		facts.fact("failures", fmt.Sprint(m.FailureCount))
	}
	for _, attempt := range attempts {
		facts.fact("attempt", boardTime(attempt.StartedAt), attempt.Status, attempt.Error)
	}
	facts.entries(m)
	for _, line := range m.WorkerLogs {
		facts.fact("log", boardTime(line.CreatedAt), line.Level, line.Message)
	}
	for _, event := range card.Events {
		facts.fact("event", boardTime(event.At), event.Kind, event.ToStatus)
	}
	fmt.Fprintln(w)
	facts.write(w, "")
}

// Kept writes what was pushed off a card, if anything was.
func Kept(w io.Writer, kept board.Kept) {
	if kept.Count == 0 {
		return
	}
	var facts rows
	facts.entries(kept.Lists())
	fmt.Fprintln(w, "\nPushed off the card, and kept by remit:")
	facts.write(w, "")
}

func (r *rows) entries(m board.Metadata) {
	for _, link := range m.Links {
		r.fact("link", link.Type, link.TargetCardID, link.URL, link.Title)
	}
	for _, comment := range m.Comments {
		r.fact("comment", boardTime(comment.CreatedAt), comment.Body)
	}
	for _, proof := range m.Proof {
		r.fact("proof", proof.ID, proof.Status, proof.Label, proof.Command, proof.URL, proof.Note)
	}
	for _, artifact := range m.Artifacts {
		r.fact("artifact", artifact.Label, artifact.Path, artifact.URL)
	}
	for _, file := range m.Attachments {
		r.fact("attachment", file.ID, file.FileName)
	}
}

// Access puts a card's stored authority into words.
func Access(access *policy.Authority, onKernel bool) string {
	switch {
	case access == nil:
		return "none"
	case access.Unrestricted && onKernel:
		return "unrestricted (the kernel holds its agent to its grants)"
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

// Opened writes a card that has got a session.
func Opened(w io.Writer, card *board.Card) {
	Cards(w, card)
	fmt.Fprintln(w, "session:", term.Clean(card.Session()))
}

// Archived writes the cards that were archived, or would be.
func Archived(w io.Writer, cards []*board.Card, dryRun bool) {
	Cards(w, cards...)
	verb := "archived"
	if dryRun {
		verb = "would archive"
	}
	fmt.Fprintln(w, verb, term.Count(len(cards), "card"))
}

// Saved says where an attachment went.
func Saved(w io.Writer, size int, path string) {
	fmt.Fprintln(w, "wrote", term.Count(size, "byte"), "to", term.Clean(path))
}
