package record

import (
	"slices"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

// GrantLine gives the command that grants an agent what it wanted, for a while. It is empty if it wanted nothing.
func GrantLine(sh shell.Shell, agent string, wanted []policy.Wanted) string {
	if len(wanted) == 0 {
		return ""
	}
	words := []string{agent}
	for _, want := range wanted {
		words = append(words, "--"+want.Option)
		if want.Value != "" {
			words = append(words, want.Value)
		}
	}
	if slices.ContainsFunc(wanted, func(want policy.Wanted) bool { return want.Keep }) {
		words = append(words, "--keep")
	}
	return sh.Remit("grant", append(words, "--for", "2h")...)
}
