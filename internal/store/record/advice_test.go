package record

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

func TestARefusalHasItsLineOrItsNextStep(t *testing.T) {
	const outside, unconfined, sandbox = "call.outside", "call.unconfined", "To let it run commands within its grants"
	const writeLine, hostLine = "remit grant web --write '/srv/a b' --for 2h", "remit grant web --host --for 2h"
	write, host := []policy.Wanted{{Option: "write", Value: "/srv/a b"}}, []policy.Wanted{{Option: "host"}}
	inside := []string{"/srv/a b/c"}
	for name, c := range map[string]struct {
		record      Record
		codes       string
		line, first string
	}{
		"a path":            {Record{Paths: inside, Wanted: write}, outside, writeLine, "To allow it:"},
		"a card's path":     {Record{CardID: "c", Paths: inside, Wanted: write}, outside, writeLine, "no grant widens"},
		"a protected path":  {Record{Paths: inside}, outside, "", "the path is protected"},
		"one of each":       {Record{Paths: append(inside, "/state"), Wanted: write}, outside, "", "the path is protected"},
		"beyond a card":     {Record{CardID: "c", Paths: inside}, outside, "", "not the card's"},
		"a shortened path":  {Record{Paths: inside, Shortened: true}, outside, "", "no room"},
		"a hook outside":    {Record{Paths: inside, Wanted: write}, "call.protected " + outside, "", "Git would run it"},
		"an own rule, too":  {Record{Paths: inside, Wanted: write}, outside + " custom.no", "", "the rule custom.no"},
		"a command":         {Record{Exits: []string{"no_sandbox"}, Wanted: host}, unconfined, hostLine, sandbox},
		"an old command":    {Record{Wanted: host}, unconfined, hostLine, sandbox},
		"the exec host":     {Record{Exits: []string{"exec_host"}, Wanted: host}, unconfined, hostLine, "tools.exec.host"},
		"only the host":     {Record{Exits: []string{"state"}, Wanted: host}, unconfined, hostLine, "lifts all"},
		"another call does": {Record{Exits: []string{"model"}}, unconfined, "", "another way"},
		"a wider agent": {
			Record{Wanted: []policy.Wanted{{Option: "may-ask", Value: "ops"}}}, "call.escalates",
			"remit grant web --may-ask ops --for 2h", "To allow it:",
		},
		"a name with a line end": {
			Record{Paths: []string{"/a\nb/c"}, Wanted: []policy.Wanted{{Option: "read", Value: "/a\nb"}}}, outside,
			"", "No command can spell",
		},
	} {
		refusal := c.record
		refusal.Agent, refusal.Source, refusal.Tool = "web", SourceCall, "exec"
		for code := range strings.FieldsSeq(c.codes) {
			refusal.Reasons = append(refusal.Reasons, Reason{Code: code})
		}
		got := refusal.Explain(shell.Shell{})
		if got.Line != c.line || len(got.Steps) == 0 || !strings.Contains(got.Steps[0].Text, c.first) {
			t.Errorf("%s: the line %q and the steps %q", name, got.Line, got.Steps)
		}
	}
	if start := (Record{Source: SourceHook, Reasons: []Reason{{Code: "a"}}}).Explain(shell.Shell{}); start.Steps != nil {
		t.Errorf("a start has the steps %q", start.Steps)
	}
}
