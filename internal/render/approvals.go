package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/remit/remit/internal/approve"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/term"
)

// Proposal writes what a person is asked to approve.
func Proposal(w io.Writer, briefing string, reach audit.Result) {
	fmt.Fprintln(w, bold("The worker would be told:"))
	for line := range strings.Lines(briefing) {
		cleanLine(w, "  | %s", strings.TrimRight(line, "\n"))
	}
	accessMap(w, reach.Evidence, "It may reach:", direct(reach.Access), shownHolders)
	routesText(w, reach)
	fmt.Fprintln(w)
}

// Approved writes an approval that has just been recorded, or why none holds.
func Approved(w io.Writer, sh shell.Shell, result approve.Result) {
	status := result.Status
	if status.State == approval.Changed {
		cleanLine(w, "Card %s is not approved, because this changed after it was shown: %s",
			shortID(status.CardID), strings.Join(status.Changed, ", "))
		return
	}
	cleanLine(w, "Card %s: %s", shortID(status.CardID), approvalLine(status))
	fmt.Fprintln(w, "To withdraw that:", sh.Remit("approve", status.CardID, "--revoke"))
	switch result.Card {
	case approve.Released:
		fmt.Fprintln(w, "The card was blocked only for this, and is ready again.")
	case approve.StillBlocked:
		fmt.Fprintln(w, "The card stays blocked. To see why:", sh.Remit("workboard show", status.CardID))
	}
}

// until is a dash for an approval that cannot be read.
func until(s approval.Status) string {
	if s.ExpiresAt.IsZero() {
		return "-"
	}
	return s.ExpiresAt.Local().Format(time.DateTime)
}

func approvalLine(s approval.Status) string {
	state := s.State
	if len(s.Changed) > 0 {
		state += " (" + strings.Join(s.Changed, ", ") + ")"
	}
	return fmt.Sprintf("%s, approved by %s until %s: %s", state, s.Approver, until(s), s.Reason)
}

// Approvals lists them as they stand.
func Approvals(w io.Writer, all []approval.Status) {
	if len(all) == 0 {
		fmt.Fprintln(w, "No card has an approval.")
	}
	rowsOf(all, func(s approval.Status) []string {
		return []string{
			shortID(s.CardID), s.State, term.Brief(s.Title, 32), term.Clean(s.Approver), until(s),
			term.Brief(s.Reason, 40), strings.Join(s.Changed, ", "),
		}
	}).write(w, "", "CARD", "STATE", "TITLE", "APPROVER", "UNTIL", "REASON", "CHANGED")
}
