package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

const shownLeft = 20

// ConfigPlan writes the change as a diff by key, since the lines around one may hold secrets, and
// then what else it does.
func ConfigPlan(w io.Writer, plan *narrow.ConfigPlan) {
	for _, edits := range groupBy(plan.Edits, func(e narrow.Edit) string { return e.File }) {
		fmt.Fprintln(w, bold(term.Clean(edits[0].File)))
		for _, edit := range edits {
			for i, value := range []any{edit.Old, edit.New} {
				if list, isList := value.([]any); value != nil && (!isList || len(list) > 0 || edit.Old == nil) {
					cleanLine(w, "  %c %s: %s", "-+"[i], edit.Key, configedit.Encode(value))
				}
			}
			if len(edit.Agents) > 0 {
				fmt.Fprintln(w, "   ", warn("That key is global. It touches the agents "+strings.Join(edit.Agents, ", ")+"."))
			}
		}
	}
	effects := map[string][]string{}
	for what, tools := range map[string]map[string][]string{
		"loses": plan.Effect.LostTools, "gains": plan.Effect.GainedTools,
	} {
		for agent, names := range tools {
			effects[agent] = append(effects[agent], what+" the tools "+strings.Join(names, ", "))
		}
	}
	for what, access := range map[string][]audit.Access{
		"can no longer": plan.Effect.Lost, "can then": plan.Effect.Gained,
	} {
		for _, a := range access {
			effects[a.Holder.ID] = append(effects[a.Holder.ID],
				fmt.Sprintf("%s %s %s (via %s)", what, verb(a.Writable), a.Path, a.Via))
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(effects)) {
		fmt.Fprintf(w, "\n%s\n", bold("Agent "+agent))
		for _, effect := range slices.Sorted(slices.Values(effects[agent])) {
			cleanLine(w, "  %s", effect)
		}
	}
	fmt.Fprintln(w)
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
		}
		if more := len(cards) - shownLeft; more > 0 {
			fmt.Fprintf(w, "  and %d more; --json has them all\n", more)
		}
		if strings.HasPrefix(cards[0].Code, "sandbox.") {
			fmt.Fprintln(w, "  To confine their agents first:", sh.Remit("check --all-agents --apply"))
		}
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
