package enforce

import (
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/runs"
)

func TestASessionWithoutACardIsJudgedAndCounted(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	p.write(p.state.Path("remit/policy/r.rego"), "package custom.call.r\ndeny contains \"only for cards\"")
	p.session = runBy(gateway.Write, "agent:a:cron:nightly", "turn-1") // the gate would deny a card of this caller's
	if !p.prepare(gateway.Write, false).Allow || !p.begin().Allow {
		t.Fatal("the gate's rules were applied")
	}
	p.want("", opening("write", "notes"))
	p.want(outside, opening("write", "~/b/notes"))
	p.want("call.protected", opening("write", ".git/config"))
	p.want("", Call{Tool: "sessions_send", Params: map[string]string{"sessionKey": "agent:a:main"}})
	p.want("call.escalates", Call{Tool: "sessions_send", Params: map[string]string{"sessionKey": "agent:b:main"}})
	p.stop()
	p.start()
	p.want("", Call{Tool: "workboard_complete"})
	p.end()
	p.stop()

	listing, err := runs.List(t.Context(), p.state, runs.Filter{})
	must(t, err)
	if len(listing.Runs) != 0 || len(listing.WithoutCard) != 1 {
		t.Fatalf("%+v", listing)
	}
	if tally := listing.WithoutCard[0]; tally.Agent != "a" || tally.Calls.Allowed != 3 || tally.Calls.Refused != 3 {
		t.Errorf("%+v", tally)
	}
}

func TestOnlyTheMainSessionLeavesANonMainSandbox(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn + `, sandbox: {mode: "non-main"}`)
	for key, code := range map[string]string{"main": outside, "irc:group:x": "", "subagent:1": ""} {
		p.session = runBy(gateway.Admin, "agent:a:"+key, "turn")
		p.want(code, opening("read", "/etc/hosts")) // a sandbox has its own
	}
}

func TestTwoAgentsMainSessionsAreNotOneRun(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	for _, c := range []struct {
		session Session
		code    string
	}{
		{Session{Key: "agent:b:main"}, ""},
		{Session{Key: "agent:a:main"}, outside},
		{Session{Key: "main", AgentID: "b"}, ""},
		{Session{Key: "main", AgentID: "a"}, outside},
	} {
		p.session = c.session
		p.want(c.code, opening("read", "~/b/notes"))
	}
}

func TestASubagentReadsOnlyItsOwnAttachments(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	// The folder's name begins the SHA-256 of the session's key.
	file := p.state.Path("attachments/subagents/a/165aba2b2fa4ea4de6de61910c9e8c5e/1/data.csv")
	for key, code := range map[string]string{"agent:a:subagent:1": "", "agent:a:subagent:2": outside} {
		p.session = runBy(gateway.Admin, key, "turn")
		p.want(code, opening("read", file))
	}
}

func TestASessionThatCannotBeToldGetsNoVerdict(t *testing.T) {
	p := newPlugin(t)
	sound := Session{Key: "main", AgentID: "a"}
	for _, session := range []Session{{Key: "main"}, {Key: "agent:b:main", AgentID: "a"}, sound} {
		answer, err := p.configured().Judge(t.Context(), session, command)
		if answer.Allow != (session == sound) || answer.Allow != (err == nil) {
			t.Errorf("%+v gave %+v, %v", session, answer, err)
		}
	}
	p.write(p.state.ConfigPath, "{")
	p.session = sound
	p.want(codeConfigInvalid, command)
}
