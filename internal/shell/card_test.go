package shell_test

import (
	"testing"

	"github.com/remit/remit/internal/shell"
)

func TestForCard(t *testing.T) {
	const narrow = "Run `remit workboard narrow CARD`."
	for _, c := range []struct{ id, fix, want string }{
		{"a-1", "`remit check CARD`, then `X=1 remit workboard update CARD --workspace FOLDER`",
			"`remit check a-1`, then `X=1 remit workboard update a-1 --workspace FOLDER`"},
		{"a-1", "Move '/srv/my CARD' away, or `remit runs CARDS`", "Move '/srv/my CARD' away, or `remit runs CARDS`"},
		{"", narrow, narrow}, {"a; b", narrow, narrow}, {"--all", narrow, narrow}, {"$1", narrow, narrow},
	} {
		if got := shell.ForCard(c.id, c.fix); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.id, c.fix, got, c.want)
		}
	}
}
