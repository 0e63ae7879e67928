package render

import (
	"fmt"
	"io"

	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/shell"
)

// Pass begins with OpenClaw's line, which scripts read.
func Pass(w io.Writer, report *dispatch.Report, failed error) {
	counts := fmt.Sprintf("started=%d failures=%d", len(report.Started), len(report.StartFailures))
	switch {
	case failed != nil:
		fmt.Fprintln(w, "dispatch interrupted:", counts)
	case report.DryRun:
		fmt.Fprintf(w, "dry run: %s promoted=%d blocked=%d\n", counts, len(report.Promoted), len(report.Blocked))
	case report.GatewayUnavailable:
		fmt.Fprintf(w, "gateway unavailable; data dispatch only: promoted=%d blocked=%d\n",
			len(report.Promoted), len(report.Blocked))
	default:
		fmt.Fprintln(w, "dispatch complete:", counts)
	}
	for _, outcome := range report.Outcomes {
		Start(w, outcome, report.DryRun)
	}
}

// Start writes what became of one card.
func Start(w io.Writer, o dispatch.Outcome, dryRun bool) {
	word := o.Outcome
	if dryRun && word == dispatch.Started {
		word = "would start"
	}
	cleanLine(w, "%.8s  %s  %s", o.CardID, word, o.Title)
	if o.Wait != nil {
		cleanLine(w, "  %s", o.Wait.Message)
	}
	if dryRun && o.Worker != nil {
		cleanLine(w, "  %s", worker(*o.Worker))
	}
	for _, reason := range o.Reasons {
		cleanLine(w, "  %s: %s", reason.Code, reason.Message)
		cleanLine(w, "    fix: %s", shell.ForCard(o.CardID, reason.Fix))
	}
	for _, warning := range o.Warnings {
		cleanLine(w, "  warning, %s: %s", warning.Code, warning.Message)
	}
}

func worker(w dispatch.Worker) string {
	if w.Agent == "" {
		return "no agent"
	}
	text := "agent " + w.Agent
	switch {
	case w.NewWorktree:
		text += ", in a new worktree of " + w.Folder
	case w.Folder != "":
		text += ", in " + w.Folder
	}
	if w.Authority.Unrestricted {
		text += ", " + Access(&w.Authority, w.HeldBy != "")
	}
	return text
}

// Synced writes the cards that were brought in line with their runs.
func Synced(w io.Writer, synced []dispatch.Synced, dryRun bool) {
	heading := "sync complete"
	if dryRun {
		heading = "dry run"
	}
	fmt.Fprintf(w, "%s: changed=%d\n", heading, len(synced))
	for _, s := range synced {
		cleanLine(w, "%.8s  %s -> %s  (run: %s)  %s", s.Card.ID, s.From, s.Card.Status, s.State, s.Card.Title)
		if s.Error != "" {
			cleanLine(w, "  %s", s.Error)
		}
	}
}
