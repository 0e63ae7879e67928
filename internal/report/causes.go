package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

const shownMessages, shownCards = 5, 3

// cause is one code and fix, with the cards behind each of its messages.
type cause struct {
	code, fix string
	messages  []string
	cards     map[string][]string
}

func causes(decisions []gate.Decision, of func(gate.Decision) []policy.Reason) []*cause {
	var ordered []*cause
	known := map[[2]string]*cause{}
	for _, d := range decisions {
		for _, reason := range of(d) {
			key := [2]string{reason.Code, reason.Fix}
			c := known[key]
			if c == nil {
				c = &cause{code: term.Clean(reason.Code), fix: reason.Fix, cards: map[string][]string{}}
				known[key], ordered = c, append(ordered, c)
			}
			if c.cards[reason.Message] == nil {
				c.messages = append(c.messages, reason.Message)
			}
			c.cards[reason.Message] = append(c.cards[reason.Message], shortID(d.CardID))
		}
	}
	return ordered
}

func (c *cause) write(w io.Writer, heading string, nameCards bool) {
	fmt.Fprintf(w, "\n%s\n", heading)
	for i, message := range c.messages {
		if i == shownMessages {
			fmt.Fprintf(w, "  and %d more like these; --json has them all\n", len(c.messages)-i)
			break
		}
		line := term.Clean(message)
		if cards := c.cards[message]; nameCards && len(cards) > shownCards {
			line += term.Dim(" [" + term.Count(len(cards), "card") + "]")
		} else if nameCards {
			line += term.Dim(" [" + strings.Join(cards, ", ") + "]")
		}
		fmt.Fprintln(w, " ", line)
	}
	fmt.Fprintln(w, "  Fix:", term.Clean(c.fix))
}
