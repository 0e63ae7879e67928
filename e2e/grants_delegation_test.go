//go:build e2e && unix

package e2e

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// talkIn is talk, for a step that needs the session's key.
func (g granted) talkIn(t *testing.T, agent string) (chat *livegateway.Puppet, key string) {
	t.Helper()
	chat, key = g.expect(t), "agent:"+agent+":"+strings.ToLower(rand.Text())
	g.Call(t, gateway.Admin, "agent", object{"sessionKey": key, "message": chat.Marker, "idempotencyKey": key}, nil)
	return chat, key
}

// expect takes over the run that is given its marker, until the step ends.
func (g granted) expect(t *testing.T) *livegateway.Puppet {
	run := g.Model.NewPuppet()
	t.Cleanup(func() { run.End(t) })
	return run
}

func sending(t *testing.T, from *livegateway.Puppet, key, text string) string {
	t.Helper()
	return from.Do(t, "sessions_send", object{"sessionKey": key, "message": text, "mode": "notify"})
}

func testALeadAndItsTeam(t *testing.T, g granted) {
	g.writeGrants(t, `{version: 1, never: "~/private things"}`)
	lead, member := g.talk(t, "bound"), g.expect(t)
	wantIn(t, lead.Do(t, "sessions_spawn", object{"task": member.Marker, "agentId": "free"}), "agent:free:subagent:")
	wantIn(t, readerOf(t, member)(g.shared), sharedText)
	wantIn(t, readerOf(t, member)(g.private), "call.outside")
}

// A subagent has no tool for messages. OpenClaw gives its last answer to the parent, in a new turn.
func testAReportToAParent(t *testing.T, g granted) {
	parent, child := g.talk(t, "free"), g.Model.NewPuppet()
	wantIn(t, parent.Do(t, "sessions_spawn", object{"task": child.Marker, "agentId": "bound"}), "agent:bound:subagent:")
	wantIn(t, readerOf(t, child)(g.private), "call.outside")
	parent.Begin(t, "sessions_yield", object{})
	child.End(t)
	wantIn(t, parent.Prompt(t), "Child completion results")
}

func testAReplyToAMessage(t *testing.T, g granted) {
	sender, key := g.talkIn(t, "free")
	receiver := g.expect(t)
	message := object{"agentId": "bound", "message": receiver.Marker, "timeoutSeconds": 0}
	earlier := g.talk(t, "bound")
	_, other := g.talkIn(t, "bound")
	wantIn(t, sending(t, earlier, key, "Unasked."), "call.escalates")
	wantIn(t, sending(t, earlier, other, "To itself."), "queued")
	wantIn(t, sender.Do(t, "sessions_send", message), "accepted")
	wantIn(t, sending(t, receiver, key, "The answer."), "queued")
	wantIn(t, sending(t, receiver, "agent:free:main", "The answer."), "call.escalates")
}

func testWorkForOneWhoReachesMore(t *testing.T, g granted) {
	lead, member := g.talk(t, "bound"), g.expect(t)
	task := object{"task": member.Marker, "agentId": "free"}
	wantIn(t, lead.Do(t, "sessions_spawn", task), "call.escalates", "remit grant bound --may-ask free --for 2h")
	g.writeGrants(t, `{version: 1, agents: {bound: {mayAsk: "free"}}}`)
	wantIn(t, lead.Do(t, "sessions_spawn", task), "agent:free:subagent:")
	wantIn(t, readerOf(t, member)(g.private), privateText)
}
