//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func testGrantsInAChat(t *testing.T, g granted) {
	wantIn(t, g.Remit(t, "plugin", "status", "--json").Stdout, `"holdsGrants": true`)
	chat, free := g.talk(t, "bound"), g.talk(t, "free")
	g.wantJudged(t, readerOf(t, chat))
	wantIn(t, readerOf(t, free)(g.private), privateText)

	wantIn(t, chat.Do(t, "write", object{"path": g.shared, "content": "x"}), "call.outside")
	wantIn(t, chat.Do(t, "write", object{"path": "new.txt", "content": "x"}), "Successfully wrote")

	command := object{"command": "cat own.txt"}
	wantIn(t, chat.Do(t, "exec", command), "call.unconfined")
	wantIn(t, free.Do(t, "exec", command), ownText)
}

func testGrantsInAChannel(t *testing.T, g granted) {
	turn := g.Model.NewPuppet()
	g.telegram.Write(turn.Marker)
	g.wantJudged(t, readerOf(t, turn))
	turn.End(t)
	livegateway.Await(t, "the reply in the channel", func() bool { return g.telegram.Got("Done.") })
}

func testGrantsInCron(t *testing.T, g granted) {
	turn := g.Model.NewPuppet()
	defer turn.End(t)
	g.runAJob(t, "bound", turn.Marker)
	g.wantJudged(t, readerOf(t, turn))
}

// runAJob schedules a turn of the agent, and has it run now.
func (g enforced) runAJob(t *testing.T, agent, message string) (id string) {
	t.Helper()
	var job struct{ ID string }
	g.Call(t, gateway.Admin, "cron.add", object{
		"name": "daily", "agentId": agent, "schedule": object{"kind": "every", "everyMs": 86_400_000},
		"sessionTarget": "isolated", "wakeMode": "now", "delivery": object{"mode": "none"},
		"payload": object{"kind": "agentTurn", "message": message},
	}, &job)
	g.Call(t, gateway.Admin, "cron.run", object{"id": job.ID, "mode": "force"}, nil)
	return job.ID
}

func testGrantsInAHeartbeat(t *testing.T, g granted) {
	turn := g.Model.NewPuppet()
	defer turn.End(t)
	g.Call(t, gateway.Admin, "wake", object{"mode": "now", "text": turn.Marker, "agentId": "bound"}, nil)
	wantIn(t, turn.Prompt(t), "Follow the heartbeat")
	g.wantJudged(t, readerOf(t, turn))
}

func testGrantsInASubagent(t *testing.T, g granted) {
	parent, child := g.talk(t, "bound"), g.Model.NewPuppet()
	defer child.End(t)
	wantIn(t, parent.Do(t, "sessions_spawn", object{"task": child.Marker}), "agent:bound:subagent:")
	g.wantJudged(t, readerOf(t, child))

	// Judged from the workspace, the read would be refused and the write allowed.
	moved := g.Model.NewPuppet()
	defer moved.End(t)
	deep := filepath.Join(filepath.Dir(g.shared), "deep")
	check(t, os.MkdirAll(deep, 0o700))
	wantIn(t, parent.Do(t, "sessions_spawn", object{"task": moved.Marker, "cwd": deep}), "agent:bound:subagent:")
	wantIn(t, readerOf(t, moved)("../a.txt"), sharedText)
	wantIn(t, moved.Do(t, "write", object{"path": "new.txt", "content": "x"}), "call.outside")
}

// work starts a card of the bound agent that is not restricted, so that only the grants hold it.
func (g granted) work(t *testing.T) worker {
	t.Helper()
	card := g.CreateCard(t, gateway.Admin, "bound", nil)
	return worker{g.enforced, g.Work(t, gateway.Admin, card), card, g.Workspace("bound")}
}

func (w worker) wantCompleted(t *testing.T) {
	t.Helper()
	w.Do(t, "workboard_complete", object{"id": w.card, "token": w.Token(t), "summary": "It is done."})
	w.End(t)
	if card := w.AwaitCard(t, w.card); card.Status != "done" {
		t.Errorf("the card: %+v", card)
	}
}

func testGrantsOnACard(t *testing.T, g granted) {
	w := g.work(t)
	g.wantJudged(t, readerOf(t, w.Puppet))
	w.wantCompleted(t)
}

// The endpoint has no tool that reads, but one that sends a file.
func testGrantsOverHTTP(t *testing.T, g granted) {
	send := func(agent, path string) string {
		return g.Invoke(t, agent, "message", object{
			"action": "send", "channel": "telegram", "target": livegateway.TelegramUser, "message": "A file.", "media": path,
		})
	}
	drawn := filepath.Join(g.State, "canvas", "a.txt")
	writeText(t, drawn, privateText)
	for _, path := range []string{drawn, "../../state/canvas/a.txt"} {
		wantIn(t, send("bound", path), "call.outside")
	}
	wantIn(t, send("bound", filepath.Join(g.Workspace("bound"), "own.txt")), `"ok":true`)
	if !g.telegram.Got(ownText) || g.telegram.Got(privateText) {
		t.Errorf("its own file arrived: %t; the other: %t", g.telegram.Got(ownText), g.telegram.Got(privateText))
	}
	wantIn(t, send("free", drawn), `"ok":true`)
}

func testGrantsInCodeMode(t *testing.T, g granted) {
	chat := g.talk(t, "coder")
	g.wantJudged(t, func(path string) string {
		return chat.Do(t, "exec", object{"code": fmt.Sprintf("return await read({path: %q})", path)})
	})
}

// Tool Search is a setting of the whole Gateway.
func testGrantsInToolSearch(t *testing.T, g granted) {
	chatWith := func(setting any, offered bool) (chat *livegateway.Puppet) {
		g.Set(t, "tools.toolSearch", setting)
		livegateway.Await(t, "the Gateway to reload its config", func() bool {
			if chat != nil {
				chat.End(t)
			}
			chat = g.Talk(t, "bound")
			// The Gateway may drop a run that begins while it reloads.
			return chat.Asks(20*time.Second) && slices.Contains(chat.Tools(t), "tool_call") == offered
		})
		return chat
	}
	chat := chatWith(object{"mode": "tools"}, true)
	g.wantJudged(t, func(path string) string {
		return chat.Do(t, "tool_call", object{"id": "read", "args": object{"path": path}})
	})
	chat.End(t)
	chatWith(false, false).End(t)
}
