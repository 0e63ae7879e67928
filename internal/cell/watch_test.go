//go:build linux

package cell

import (
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestOnlyALossEndsACommand(t *testing.T) {
	const reads, writes = `read: ["$ROOT/lib"]`, `write: ["$ROOT/data/out"]`
	s := newSite(t, `{agents: {a: {`+reads+`, `+writes+`, network: true}}}`)
	c := s.open("a", "main")
	before := s.walls(c)
	// What the command itself may have made meanwhile.
	testenv.Git(t, s.path("ws/a"), "init", "--quiet")
	s.write("ws/a/skills/new/SKILL.md", "")
	for _, test := range []struct{ never, entry, want string }{
		{"", reads + "," + writes, ""},
		{"", `read: ["/"], write: ["$ROOT/data", "$ROOT/lib"]`, ""},
		{"", `read: ["$ROOT/lib", "~", "$ROOT/more"],` + writes, ""},
		{`"$ROOT/elsewhere"`, reads + "," + writes, ""},
		{`"$ROOT/data"`, reads + "," + writes, ""},
		{"", writes, "the agent may no longer read $ROOT/lib"},
		{"", `read: ["$ROOT/lib/part"],` + writes, "the agent may no longer read $ROOT/lib"},
		{"", `read: [{path: "$ROOT/lib", until: "2001-01-01"}],` + writes, "the agent may no longer read $ROOT/lib"},
		{"", `read: ["$ROOT/lib", "$ROOT/data/out"]`, "the agent may no longer write $ROOT/data/out"},
		{"", `read: ["$ROOT/lib", "$ROOT/data/out/x"],` + writes, "the agent may no longer write $ROOT/data/out/x"},
		{`"$ROOT/lib/key"`, reads + "," + writes, "the agent may no longer read $ROOT/lib/key"},
		{`"/usr/share/doc"`, reads + "," + writes, "the agent may no longer read /usr/share/doc"},
	} {
		s.grant(`{never: [` + test.never + `], agents: {a: {network: true, ` + test.entry + `}}}`)
		if got := lost(before, s.walls(c)); string(got) != s.expand(test.want) {
			t.Errorf("never [%s] and {%s} give %q, want %q", test.never, test.entry, got, test.want)
		}
	}
	s.grant(`{agents: {a: {` + reads + `, ` + writes + `}}}`)
	if offline := s.walls(c); lost(before, offline) == "" || lost(offline, before) != "" {
		t.Errorf("losing the network gives %q, and gaining it %q", lost(before, offline), lost(offline, before))
	}
}
