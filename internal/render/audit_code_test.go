package render

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
)

func TestOnlyRemitsOwnBackticksSetCodeApart(t *testing.T) {
	// An acute stands for a backtick, and a bar for a cut.
	ticks := strings.NewReplacer("´", "`")
	for _, c := range []struct{ text, path, title, want string }{
		{text: "Set ´a.b´ to ´c´.", want: "Set |a.b| to |c|."},
		{text: "´a´ (´b´), the agent's ´c´", want: "|a| (|b|), the agent's |c|"},
		{text: "/srv/a´b has ´x´", want: "/srv/a´b has |x|"},
		{text: "/srv/a ´b´ c has ´x´", path: "/srv/a ´b´ c", want: "/srv/a ´b´ c has |x|"},
		{text: "/srv/a ´b/c has ´x´", path: "/srv/a ´b", want: "/srv/a ´b/c has |x|"},
		{text: "Fix ´it´ now lacks ´x´", title: "Fix ´it´ now", want: "Fix ´it´ now lacks |x|"},
		{text: `"a ´b´ c" is no ´x´`, want: `"a ´b´ c" is no |x|`},
		{text: `Run ´A='/s ´t´'"'"'´' remit x´, then ´y´.`, want: `Run |A='/s ´t´'"'"'´' remit x|, then |y|.`},
		{text: `Set ´a: "b"´ and ´c´`, want: `Set |a: "b"| and |c|`},
		{text: "one ´alone", want: "one ´alone"},
	} {
		f := audit.Finding{
			Message: ticks.Replace(c.text), Path: ticks.Replace(c.path), Subject: audit.Subject{Name: ticks.Replace(c.title)},
		}
		f.Facts = []string{f.Message}
		parts := codeSpansOf(audit.Result{Findings: []audit.Finding{f}}).of(f.Message)
		if strings.Join(parts, "|") != ticks.Replace(c.want) {
			t.Errorf("%s: %q", f.Message, parts)
		}
	}
}
