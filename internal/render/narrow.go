package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

const shownLeft = 20

// ConfigPlan writes the change, and then what else it does.
func ConfigPlan(w io.Writer, plan *narrow.ConfigPlan) {
	configEdits(w, plan.Edits)
	effectOf(plan.Effect).write(w)
	fmt.Fprintln(w)
}

// configEdits writes a diff by key, since the lines around one may hold secrets.
func configEdits(w io.Writer, all []narrow.Edit) { configEditsUnder(w, "", all) }

// configEditsUnder goes on under the heading of a file, which it does not repeat.
func configEditsUnder(w io.Writer, file string, all []narrow.Edit) {
	for _, edits := range groupBy(all, func(e narrow.Edit) string { return e.File }) {
		if edits[0].File != file {
			file = edits[0].File
			fmt.Fprintln(w, bold(term.Clean(file)))
		}
		for _, edit := range edits {
			for i, value := range []any{edit.Old, edit.New} {
				list, isList := value.([]any)
				if value != nil && (!isList || len(list) > 0 || edit.Old == nil) {
					cleanLine(w, "  %c %s: %s", "-+"[i], edit.Key, configedit.Encode(value))
				}
			}
			if len(edit.Agents) > 0 {
				fmt.Fprintln(w, "   ", warn("That key is global. It touches the agents "+strings.Join(edit.Agents, ", ")+"."))
			}
		}
	}
}

// CardPlan writes what would be narrowed.
func CardPlan(w io.Writer, plan *narrow.CardPlan) {
	alike := groupBy(plan.Narrowed, func(c narrow.Card) string { return fmt.Sprint(c.Agent, c.From, c.Authority.Roots) })
	rowsOf(alike, func(cards []narrow.Card) []string {
		return []string{
			fmt.Sprint(len(cards)), cards[0].Agent, cards[0].From, term.Clean(strings.Join(cards[0].Authority.Roots, ", ")),
		}
	}).write(w, "", "CARDS", "AGENT", "AUTHORITY NOW", "WILL BE ONLY")
	if len(plan.Left) > 0 {
		fmt.Fprintf(w, "%s will be left.\n", term.Count(len(plan.Left), "card"))
	}
	fmt.Fprintln(w)
}

// Narrowed writes the cards that are left, and what was done.
func Narrowed(w io.Writer, sh shell.Shell, plan *narrow.CardPlan) {
	for _, cards := range groupBy(plan.Left, func(c narrow.Card) string { return c.Code }) {
		fmt.Fprintln(w, warn(fmt.Sprintf("Left as it is: %s (%d)", term.Clean(cards[0].Code), len(cards))))
		for _, card := range cards[:min(len(cards), shownLeft)] {
			cleanLine(w, "  %s  %s: %s", shortID(card.CardID), term.Brief(card.Title, 40), card.Reason)
			if card.Fix != "" {
				cleanLine(w, "    Fix: %s", card.Fix)
			}
		}
		if more := len(cards) - shownLeft; more > 0 {
			fmt.Fprintf(w, "  and %d more; --json has them all\n", more)
		}
		curable := slices.ContainsFunc(cards, func(c narrow.Card) bool { return c.Fix == "" })
		if curable && strings.HasPrefix(cards[0].Code, "sandbox.") {
			fmt.Fprintln(w, "  To confine their agents first:", sh.Remit("check --all-agents --apply"))
		}
	}
	if plan.OnKernel > 0 {
		fmt.Fprintf(w, "The kernel holds the agent of %s, and OpenClaw starts such a card only if it is unrestricted.\n",
			term.Count(plan.OnKernel, "card"))
	}
	done := "to narrow"
	if plan.Applied {
		done = "narrowed"
	}
	fmt.Fprintf(w, "%d %s, %d already at their least, %d left\n", len(plan.Narrowed), done, plan.Already, len(plan.Left))
	if plan.ChangeID != "" {
		fmt.Fprintf(w, "To undo that:\n  %s\n", strings.Join(plan.Undo, "\n  "))
	}
}
