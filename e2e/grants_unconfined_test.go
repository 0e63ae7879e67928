//go:build e2e && unix

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

const unconfined = "call.unconfined"

func testWhatCannotBeBounded(t *testing.T, g granted) {
	chat := g.talk(t, "bound")
	wantIn(t, chat.Do(t, "session_status", object{"model": "claude-cli/opus"}), unconfined)
	wantIn(t, chat.Do(t, "gateway", object{"action": "config.get", "path": "tools"}), unconfined)
	wantIn(t, chat.Do(t, "gateway", object{"action": "config.schema.lookup", "path": "cron"}), "reloadKind")
	nested := object{"code": `return await exec({command: "cat own.txt"})`}
	wantIn(t, g.talk(t, "coder").Do(t, "exec", nested), unconfined)
	g.wantOnlyTurnsScheduled(t, chat)

	const canvasText = "text in the canvas"
	drawn := filepath.Join(g.State, "canvas", "b.txt")
	writeText(t, drawn, canvasText)
	attaching := object{
		"action": "send", "channel": "telegram", "target": livegateway.TelegramUser, "message": "A file.\nMEDIA:" + drawn,
	}
	wantIn(t, g.Invoke(t, "bound", "message", attaching), "call.outside")
	g.Invoke(t, "free", "message", attaching)
	if !g.telegram.Got(canvasText) {
		t.Error("OpenClaw no longer attaches what a message's text names")
	}
}

func (g granted) wantOnlyTurnsScheduled(t *testing.T, chat *livegateway.Puppet) {
	daily, turn := object{"kind": "every", "everyMs": 86_400_000}, object{"kind": "agentTurn", "message": "Look."}
	add := func(job object) string {
		job["name"], job["sessionTarget"], job["enabled"] = "scheduled job", "isolated", false
		return chat.Do(t, "automations", object{"action": "add", "job": job})
	}
	wantIn(t, add(object{"schedule": daily, "payload": turn}), "createdAtMs")
	wantIn(t, add(object{"schedule": daily, "payload": object{"script": "json({})"}}), unconfined)
	wantIn(t, add(object{"schedule": daily, "payload": turn, "trigger": object{"script": "json({})"}}), unconfined)
	padded := func(key string) string { return key + " " } // OpenClaw trims a key after the hook
	stream := object{"kind": "stream", "command": []string{"true"}}
	wantIn(t, add(object{padded("schedule"): stream, "payload": turn}), unconfined)
	wantIn(t, add(object{"schedule": daily, "payload": turn, padded("agentId"): "free"}), "call.escalates")

	var job struct{ ID string }
	g.Call(t, gateway.Admin, "cron.add", object{
		"name": "command", "agentId": "bound", "enabled": false, "schedule": daily, "sessionTarget": "isolated",
		"wakeMode": "now", "delivery": object{"mode": "none"}, "payload": object{"kind": "command", "argv": []string{"true"}},
	}, &job)
	defer g.Call(t, gateway.Admin, "cron.remove", object{"id": job.ID}, nil)
	wantIn(t, chat.Do(t, "automations", object{"action": "run", "jobId": job.ID, "runMode": "force"}), unconfined)
}
