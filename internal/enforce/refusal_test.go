package enforce

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
)

func TestTheRecordOfARefusalHasItsPathAndItsRulesWords(t *testing.T) {
	p := newPlugin(t)
	p.write(p.state.Path("remit/policy/r.rego"), `package custom.call.r
		deny contains "the keys are not for workers" if endswith(input.call.paths[_], ".pem")
		deny contains sprintf("no %q", [input.call.command]) if startswith(input.call.command, "curl")
		deny contains sprintf("no %s", [split(input.call.command, " ")[1]]) if startswith(input.call.command, "login")`)
	running := func(command string) Call {
		return Call{Tool: "exec", Params: map[string]string{"command": command}}
	}
	for _, c := range []struct {
		call          Call
		message, path string
	}{
		{opening("read", "a.pem"), "the keys are not for workers", "a.pem"},
		{opening("read", "b.pem"), "the keys are not for workers", "b.pem"},
		{Call{Tool: "apply_patch", Paths: []string{"x", ".git/config"}}, "", ".git/config"},
		{running(`curl -u "me:pw"`), "no (the command)", ""},
		{running("login 0123456789abcdef0123"), "no (left out)", ""},
	} {
		answer := p.call(c.call)
		before := len(p.decisions())
		var paths []string
		if c.path != "" {
			paths = []string{filepath.ToSlash(p.folder(c.path))}
		}
		got := p.decisions()[0]
		if !strings.Contains(answer.Message, got.ID) || !strings.HasSuffix(got.Reasons[0].Message, c.message) ||
			!slices.Equal(got.Paths, paths) {
			t.Errorf("%+v gave %q and %+v", c.call, answer.Message, got)
		}
		if again := p.call(c.call); again.Message != answer.Message || len(p.decisions()) != before {
			t.Errorf("%+v is recorded twice", c.call)
		}
	}
	before := len(p.decisions())
	for i := range 2 * maxAlike {
		p.want("custom.r", opening("ls", fmt.Sprint(i, ".pem")))
	}
	if added := len(p.decisions()) - before; added != maxAlike {
		t.Errorf("%d refusals of one kind were recorded", added)
	}
}

func TestASplitLinksNoWiderCard(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	const open, narrow = `"workspaceAccess":{"unrestricted":true}`, `"workspaceAccess":{"roots":["/srv"],"writable":true}`
	p.alter(`INSERT INTO workboard_cards (id, agent_id, status, automation_json,
			board_id, title, priority, position, created_at, updated_at)
		SELECT column1, 'b', 'todo', column2, 'default', 't', 'normal', 0, 0, 0 FROM (VALUES
			('open', '{"idempotencyKey":"open",` + open + `}'),
			('narrow', '{"idempotencyKey":"narrow",` + narrow + `}'),
			('derived', '{"idempotencyKey":"own:child:2",` + open + `}'),
			('far', '{"idempotencyKey":"far","boardId":"ops","tenant":"x",` + open + `}'));
		UPDATE workboard_cards SET automation_json = '{"idempotencyKey":"own"}'`)
	p.begin()
	for _, c := range []struct {
		code     string
		children []board.ChildKey
	}{
		{"call.escalates", []board.ChildKey{{IdempotencyKey: new("open")}}},
		{"", []board.ChildKey{{IdempotencyKey: new("narrow")}}},
		{"", []board.ChildKey{{IdempotencyKey: new("unknown")}}},
		{"call.escalates", []board.ChildKey{{}, {}}},
		{"", []board.ChildKey{{}}},
		{"call.escalates", []board.ChildKey{{IdempotencyKey: new("far"), BoardID: new("OPS"), Tenant: new("x")}}},
		{"", []board.ChildKey{{IdempotencyKey: new("far"), BoardID: new("ops")}}},
		{"", []board.ChildKey{{IdempotencyKey: new("far"), Tenant: new("x")}}},
	} {
		call := onOwnCard("workboard_decompose", "")
		for _, key := range c.children {
			call.Children = append(call.Children, Child{ChildKey: key})
		}
		p.want(c.code, call)
	}
}
