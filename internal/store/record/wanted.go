package record

import (
	"slices"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// GrantLine gives the command that grants an agent what it wanted, for a while. It is empty if it wanted nothing,
// or a path with a character that a shown command would lose, and so name another.
func GrantLine(sh shell.Shell, agent string, wanted []policy.Wanted) string {
	unspellable := func(want policy.Wanted) bool { return term.Clean(want.Value) != want.Value }
	if len(wanted) == 0 || slices.ContainsFunc(wanted, unspellable) {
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
