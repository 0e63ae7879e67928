package render

import (
	"fmt"
	"io"
	"time"

	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/undo"
)

// Changes lists what can be undone.
func Changes(w io.Writer, changes []undo.Summary) {
	if len(changes) == 0 {
		fmt.Fprintln(w, "No change is recorded.")
		return
	}
	rowsOf(changes, func(c undo.Summary) []string {
		if c.Problem != "" {
			return []string{term.Clean(c.ID), "-", "-", term.Clean(c.Problem), "-"}
		}
		what, undone := term.Count(c.Keys, "key"), "no"
		if c.Cards > 0 {
			what = term.Count(c.Cards, "card")
		}
		switch {
		case c.Unfinished && c.Keys+c.Cards == 0:
			what, undone = "nothing (interrupted)", "-"
		case c.Unfinished:
			what += " (interrupted)"
		case c.Undone == c.Keys+c.Cards:
			undone = "yes"
		case c.Undone > 0:
			undone = "in part"
		}
		return []string{term.Clean(c.ID), c.At.Local().Format(time.DateTime), term.Clean(c.Command), what, undone}
	}).write(w, "", "ID", "WHEN", "COMMAND", "CHANGED", "UNDONE")
}

// UndoPlan writes what would be taken back.
func UndoPlan(w io.Writer, plan *undo.Plan) {
	fmt.Fprintln(w, bold(term.Clean(fmt.Sprintf("Change %s, by %s", plan.ID, plan.Command))))
	alike := groupBy(plan.Reverted, func(i undo.Item) string { return i.Key + shown(i.From) + shown(i.To) })
	for _, items := range alike {
		item := items[0]
		subject := item.Key
		if subject == "" {
			subject = "the authority of " + term.Count(len(items), "card")
		}
		cleanLine(w, "  %s: %s becomes %s", subject, shown(item.From), shown(item.To))
	}
	fmt.Fprintln(w)
}

func shown(value any) string {
	if text := string(configedit.Encode(value)); text != "null" {
		return text
	}
	return "unset"
}

// Undone writes what is left, and what was done.
func Undone(w io.Writer, plan *undo.Plan) {
	if plan.Refusal != "" {
		UndoPlan(w, plan)
		cleanLine(w, "The config is unchanged: %s. Settle that, or make those changes by hand.", plan.Refusal)
	}
	if len(plan.Left) > 0 {
		fmt.Fprintln(w, warn(fmt.Sprintf("Left as it is (%d)", len(plan.Left))))
	}
	for _, item := range plan.Left[:min(len(plan.Left), shownLeft)] {
		if item.Key != "" {
			cleanLine(w, "  %s: %s; before the change it was %s", item.Key, item.Reason, shown(item.To))
		} else {
			cleanLine(w, "  %s  %s: %s", shortID(item.CardID), term.Brief(item.Title, 40), item.Reason)
		}
	}
	if more := len(plan.Left) - shownLeft; more > 0 {
		fmt.Fprintf(w, "  and %d more; --json has them all\n", more)
	}
	done := "to undo"
	if plan.Applied {
		done = "undone"
	}
	fmt.Fprintf(w, "%d %s, %d already as before, %d left\n", len(plan.Reverted), done, plan.Already, len(plan.Left))
}
