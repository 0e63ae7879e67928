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
