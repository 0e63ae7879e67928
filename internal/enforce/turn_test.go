package enforce

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/store/record"
)

const ownFolderOnly = `{agents: {a: {}}}`

func (p *plugin) grant(text string) { p.write(grants.Path(p.state), text) }

// storeSession writes a session of the agent "a" as the Gateway does.
func (p *plugin) storeSession(key, entry string) {
	path := p.state.Path("agents/a/agent/openclaw-agent.sqlite")
	if _, err := os.Stat(path); err != nil {
		must(p.t, sqlite.CreateEmpty(path))
	}
	db, err := sqlite.Open(p.t.Context(), path, patiently)
	must(p.t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE IF NOT EXISTS session_nodes (session_key TEXT PRIMARY KEY, entry_json TEXT)`)
	must(p.t, err)
	_, err = db.Exec(`REPLACE INTO session_nodes VALUES (?, ?)`, key, entry)
	must(p.t, err)
}

func (p *plugin) lastView() *view {
	p.enforcer.viewMu.Lock()
	defer p.enforcer.viewMu.Unlock()
	return p.enforcer.view
}

// eventually waits for work in the background.
func (p *plugin) eventually(what string, holds func() bool) {
	p.t.Helper()
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			p.t.Fatal("never:", what)
		}
	}
}

func TestAChangeToTheGrantsCountsAtTheNextCallAndIsRecorded(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.want(outside, opening("read", "~/docs/a"))
	p.grant(`{agents: {a: {read: "~/docs"}}}`)
	p.want("", opening("read", "~/docs/a"))
	p.grant(ownFolderOnly)
	p.want(outside, opening("read", "~/docs/a"))
	p.grant(`{never: "~/prod"}`)
	p.want(outside, opening("read", "~/prod/a"))
	p.stop()
	changes, err := grants.History(p.state)
	if err != nil || len(changes) == 0 || !strings.Contains(fmt.Sprint(changes[len(changes)-1]), "prod") {
		t.Errorf("the edits were recorded as %+v, %v", changes, err)
	}
}

func TestAnExpiryAndANewLinkCountWithinASecond(t *testing.T) {
	p := newChat(t, `{never: "~/alias", agents: {a: {read: "~"}}}`)
	p.want("", opening("read", "~/prod/key"))
	p.write(p.inHome("prod/key"), "")
	must(t, os.Symlink("prod", p.inHome("alias")))
	time.Sleep(time.Second)
	p.want(outside, opening("read", "~/prod/key"))

	until := time.Now().Add(time.Second)
	p.grant(fmt.Sprintf(`{agents: {a: {read: [{path: "~/docs", until: %q}]}}}`, until.Format(time.RFC3339Nano)))
	if answer := p.call(opening("read", "~/docs/a")); !answer.Allow && time.Now().Before(until) {
		t.Errorf("before its expiry, the grant gave %+v", answer)
	}
	time.Sleep(time.Until(until) + time.Second)
	p.want(outside, opening("read", "~/docs/a"))
}

func TestTheViewIsRenewedOnlyWhileATurnGoesOn(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.begin()
	p.eventually("the start of a turn reads a view", func() bool { return p.lastView() != nil })
	first := p.lastView()
	p.eventually("it is renewed with no call", func() bool { return p.lastView() != first })
	p.end()
	p.eventually("the renewals end", func() bool { return time.Since(p.lastView().taken) > 3*renewEvery })
	p.stop()
	for _, left := range []string{record.RunsDir(p.state), record.File(p.state), p.state.Path("remit/calls.json")} {
		if _, err := os.Stat(left); err == nil {
			t.Errorf("a turn with no call left %s", left)
		}
	}
}

func TestTurnsWhoseEndIsNeverToldDoNotPileUp(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	const turns = maxTurns + 50
	for i := range turns {
		p.session.RunID = fmt.Sprint("turn-", i)
		p.want("", opening("read", "notes"))
	}
	p.stop()
	tallies, err := record.Tallies(p.state)
	must(t, err)
	if p.enforcer.turns.Len() > maxTurns || len(p.enforcer.runs) > 0 || tallies[0].Calls.Allowed != turns {
		t.Errorf("%d turns are remembered, and the counts are %+v", p.enforcer.turns.Len(), tallies)
	}
}

func TestAChatGoesOnWhenNothingCanBeRecorded(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	lock := p.state.Path("remit/decisions.lock")
	must(t, os.MkdirAll(lock+"/in-the-way", 0o700))
	must(t, os.MkdirAll(p.state.Path("remit/calls.json"), 0o700))
	must(t, os.MkdirAll(record.File(p.state), 0o700))
	p.write(record.RunsDir(p.state), "")
	p.want("", opening("write", "notes"))
	p.want(outside, opening("write", "~/notes"))
	time.Sleep(2 * watchEvery)
	must(t, os.RemoveAll(lock))
	must(t, os.RemoveAll(p.state.Path("remit/calls.json")))
	p.stop()
	tallies, err := record.Tallies(p.state)
	if err != nil || len(tallies) != 1 || tallies[0].Calls.Count != (record.Count{Allowed: 1, Refused: 1}) {
		t.Errorf("once there was room, the counts were %+v, %v", tallies, err)
	}
}

func TestAChatIsOnlyRefusedItsCallsWhileTheConfigDoesNotLoad(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	sound, err := os.ReadFile(p.state.ConfigPath)
	must(t, err)
	p.write(p.state.ConfigPath, "{")
	answer := p.call(opening("read", "notes"))
	if !p.begin().Allow || answer.Allow || !strings.Contains(answer.Message, codeConfigInvalid) ||
		strings.Contains(answer.Message, "card") {
		t.Errorf("%+v", answer)
	}
	p.write(p.state.ConfigPath, string(sound))
	p.want("", opening("read", "notes"))
}

func TestOnlyAnUnboundAgentWithNoCardIsSpared(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	for session, want := range map[Session]bool{
		{Key: "agent:a:main"}: false,
		{Key: "agent:b:main"}: true,
		{Key: "main"}:         false,
		{Key: "agent:b:subagent:workboard-default-card"}: false,
	} {
		if got := p.configured().Spares(t.Context(), session); got != want {
			t.Errorf("%+v is spared: %v", session, got)
		}
	}
	p.grant(`{agents: `)
	if p.configured().Spares(t.Context(), Session{Key: "agent:b:main"}) {
		t.Error("an agent that the file may be meant to bind is spared")
	}
}

func TestTheConfigSaysWhichSessionIsTheMainOne(t *testing.T) {
	for session, onHost := range map[string]map[string]bool{
		`{}`:                {"agent:a:main": true, "agent:a:home": false, "global": false},
		`{mainKey: "Home"}`: {"agent:a:main": true, "agent:a:home": true, "agent:a:irc:home": false},
		`{scope: "global"}`: {"global": true, "agent:a:irc:group:x": false},
	} {
		t.Run(session, func(t *testing.T) {
			p := newChat(t, ownFolderOnly)
			p.configure(`sandbox: {mode: "non-main"}`)
			config, err := os.ReadFile(p.state.ConfigPath)
			must(t, err)
			p.write(p.state.ConfigPath, "{session: "+session+", "+string(config[1:]))
			for key, want := range onHost {
				p.session = Session{Key: key, AgentID: "a", RunID: "turn"}
				if answer := p.call(opening("read", "/etc/hosts")); answer.Allow == want { // a sandbox has its own
					t.Errorf("%s got %+v", key, answer)
				}
			}
		})
	}
}

func TestAStoredSessionMayLeaveOrEnterTheSandbox(t *testing.T) {
	for _, c := range []struct{ mode, entry, code string }{
		{"all", `{}`, ""},
		{"all", `{"sandboxMode": "off"}`, outside},
		{"off", `{}`, outside},
		{"off", `{"sandbox": "required"}`, ""},
	} {
		t.Run(c.mode+c.entry, func(t *testing.T) {
			p := newChat(t, ownFolderOnly)
			p.configure(fmt.Sprintf(`sandbox: {mode: %q}`, c.mode))
			p.storeSession(p.session.Key, c.entry)
			p.want(c.code, opening("read", "/etc/hosts"))
		})
	}
}

func TestARelativePathStartsInTheSessionsOwnFolder(t *testing.T) {
	p := newChat(t, `{agents: {a: {write: "~/lib"}}}`)
	for i, c := range []struct{ entry, code string }{
		{`{}`, ""},
		{`{"spawnedBy": "agent:a:main", "spawnedCwd": "$HOME/prod", "spawnedWorkspaceDir": "$HOME/a"}`, outside},
		{`{"spawnedBy": "agent:a:main", "spawnedCwd": "$HOME/lib", "spawnedWorkspaceDir": "$HOME/prod"}`, ""},
		{`{"spawnedBy": "agent:a:main", "spawnedWorkspaceDir": "$HOME/prod"}`, outside},
		{`{"sessionRoot": "$HOME/a", "spawnedCwd": "$HOME/prod"}`, outside},
		{`{"sessionRoot": "$HOME/prod"}`, ""},
		{`{"spawnedCwd": 5}`, codeUnjudged},
	} {
		p.session = runBy(gateway.Admin, "agent:a:subagent:1", fmt.Sprint("turn-", i))
		p.storeSession(p.session.Key, strings.ReplaceAll(c.entry, "$HOME", canonical(p.state.UserHome)))
		p.want(c.code, opening("write", "notes"))
	}

	p.session.RunID = ""
	p.storeSession(p.session.Key, `{}`)
	p.want("", opening("write", "notes"))
	p.storeSession(p.session.Key, `{"spawnedCwd": "~/prod"}`)
	time.Sleep(time.Second)
	p.want(outside, opening("write", "notes"))
}

func TestTheOperatorsRulesSeeEveryHeldPath(t *testing.T) {
	p := newPlugin(t)
	p.grant(`{never: "~/docs/secret", agents: {a: {read: "~/docs"}}}`)
	p.write(p.state.Path("remit/policy/r.rego"), `package custom.call.r
		deny contains "it holds the docs" if {
			input.call.tool == "write"
			some held in input.held
			endswith(held.except[_], "/docs/secret")
		}`)
	p.want("custom.r", opening("write", "notes"))
	p.want("", opening("read", "notes"))
}

func TestACallOutsideATurnIsAlsoJudgedOnTheHost(t *testing.T) {
	p := newChat(t, `{never: "~/a/private", agents: {a: {write: "~/lib"}}}`)
	p.storeSession(p.session.Key, `{"spawnedCwd": "~/lib"}`)
	p.want("", opening("view_image", "private/a.png"))
	p.session.RunID = ""
	p.want(outside, opening("view_image", "private/a.png"))
	p.want("", opening("view_image", "public/a.png"))

	p.configure(`sandbox: {mode: "all", workspaceAccess: "rw"}`)
	p.session.Key = "agent:a:boxed"
	p.want(outside, opening("view_image", "/srv/a.png"))
	p.want("", opening("view_image", "a.png"))
}
