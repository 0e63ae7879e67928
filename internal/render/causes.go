package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

const shownMessages, shownCards = 5, 3

// causes writes each code and fix once, with the cards behind each of its messages.
func causes(
	w io.Writer, decisions []gate.Decision, of func(gate.Decision) []policy.Reason, heading func(code string) string,
) {
	type hit struct {
		*policy.Reason
		card string
	}
	var hits []hit
	for _, d := range decisions {
		for _, reason := range pointers(of(d)) {
			hits = append(hits, hit{reason, shortID(d.CardID)})
		}
	}
	for _, cause := range groupBy(hits, func(h hit) [2]string { return [2]string{h.Code, h.Fix} }) {
		fmt.Fprintf(w, "\n%s\n", heading(term.Clean(cause[0].Code)))
		firstMessages(w, cause[0].Code, cause, func(h hit) string { return h.Message }, func(same []hit) string {
			if len(decisions) == 1 {
				return ""
			}
			if len(same) > shownCards {
				return dim(" [" + term.Count(len(same), "card") + "]")
			}
			var cards []string
			for _, h := range same {
				cards = append(cards, h.card)
			}
			return dim(" [" + strings.Join(cards, ", ") + "]")
		})
		fmt.Fprintln(w, "  Fix:", term.Clean(cause[0].Fix))
	}
}

// firstMessages writes the first few distinct messages, each followed by who has it, and counts the rest.
// It writes all the faults of a config, since each must be mended by hand.
func firstMessages[T any](w io.Writer, code string, items []T, message func(T) string, who func(same []T) string) {
	groups, shown := groupBy(items, message), shownMessages
	if code == "config.invalid" {
		shown = len(groups)
	}
	for _, same := range groups[:min(len(groups), shown)] {
		fmt.Fprintln(w, " ", term.Clean(message(same[0]))+who(same))
	}
	if more := len(groups) - shown; more > 0 {
		fmt.Fprintf(w, "  and %d more like these; --json has them all\n", more)
	}
}
