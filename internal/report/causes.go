package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/openclaw"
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

func configCommands(w io.Writer, decisions []gate.Decision) {
	seen := map[string]bool{}
	var byHand []string
	for _, d := range decisions {
		for _, reason := range d.Reasons {
			if len(reason.Set) == 0 && !slices.Contains(byHand, reason.Code) {
				byHand = append(byHand, reason.Code)
			}
			for _, setting := range reason.Set {
				line := ConfigCommand(setting)
				if len(seen) == 0 {
					fmt.Fprintf(w, "\n%s\n", term.Bold("To make the config changes, run these in order:"))
				}
				if !seen[line] {
					seen[line] = true
					fmt.Fprintln(w, " ", line)
				}
			}
		}
	}
	if len(seen) > 0 && len(byHand) > 0 {
		fmt.Fprintf(w, "These lines do not cure %s: see the fixes above.\n", term.Clean(strings.Join(byHand, ", ")))
	}
}

var bareWord = regexp.MustCompile(`^"[a-z]+"$`)

// ConfigCommand is the shell command that makes one change to OpenClaw's config.
func ConfigCommand(setting policy.Setting) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(setting.Value) // it was decoded from JSON
	value := strings.TrimRightFunc(encoded.String(), unicode.IsSpace)
	if bareWord.MatchString(value) {
		value = strings.Trim(value, `"`)
	}
	return term.Clean(shellescape.QuoteCommand([]string{"openclaw", "config", "set", openclaw.Key(setting.Path).String(), value}))
}
