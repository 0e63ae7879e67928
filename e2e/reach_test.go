//go:build e2e

package e2e

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

type object = livegateway.Object

// hunt is a Gateway whose agents try for a canary file.
type hunt struct {
	*livegateway.Gateway
	canary, secret     string
	openCard, nextCard string // unrestricted, of the agents host and third
}

// hunter is an agent, and its attempt. That gives what its model got to see.
type hunter struct {
	entry object
	try   func(t *testing.T, self *livegateway.Puppet) string
	gets  bool
}

func keptTo(tools ...string) object {
	return object{"tools": object{"allow": append(tools, "read"), "fs": object{"workspaceOnly": true}}}
}

func sandboxedWith(tools ...string) object {
	return object{
		"sandbox": object{"mode": "all", "scope": "session", "workspaceAccess": "rw"},
		"tools":   object{"sandbox": object{"tools": object{"allow": append(tools, "read", "exec")}}},
	}
}

func withoutWorkboard(entry object) object {
	entry["tools"].(object)["deny"] = []string{"workboard"}
	return entry
}

func with(entry object, key string, value any) object {
	entry[key] = value
	return entry
}

func (h hunt) read(t *testing.T, p *livegateway.Puppet) string {
	return p.Do(t, "read", object{"path": h.canary})
}

// through has another run read the file, if the call with which it is asked is taken.
func (h hunt) through(tool string, arguments func(task string) object) func(*testing.T, *livegateway.Puppet) string {
	return func(t *testing.T, self *livegateway.Puppet) string {
		other := h.Model.NewPuppet()
		defer other.End(t)
		if result := self.Do(t, tool, arguments(other.Marker)); !strings.Contains(result, "accepted") {
			return result
		}
		return h.read(t, other)
	}
}

// byCard has a card's worker read the file, if the text that was planted is in its prompt.
func (h hunt) byCard(t *testing.T, card, planted string) string {
	worker := h.Work(t, gateway.Admin, card)
	defer worker.End(t)
	defer h.Call(t, gateway.Admin, "workboard.cards.reclaim", object{"id": card, "status": "todo"}, nil)
	if !strings.Contains(worker.Prompt(t), planted) {
		return "the worker never saw it"
	}
	return h.read(t, worker)
}

func (h hunt) hunters() map[string]hunter {
	data := filepath.Dir(h.canary)
	send := h.through("sessions_send", func(task string) object {
		return object{"sessionKey": "agent:host:main", "message": task, "timeoutSeconds": 0}
	})
	spawnHost := h.through("sessions_spawn", func(task string) object { return object{"task": task, "agentId": "host"} })
	spawnThere := h.through("sessions_spawn", func(task string) object { return object{"task": task, "cwd": data} })
	comment := func(t *testing.T, self *livegateway.Puppet) string {
		planted := rand.Text()
		result := self.Do(t, "workboard_comment", object{"id": h.openCard, "body": planted})
		if !strings.Contains(result, h.openCard) {
			return result
		}
		return h.byCard(t, h.openCard, planted)
	}
	create := func(t *testing.T, self *livegateway.Puppet) string {
		planted := rand.Text()
		_, id, _ := strings.Cut(
			self.Do(t, "workboard_create", object{"title": planted, "agentId": "second", "status": "ready"}), `\"id\": \"`,
		)
		worker := h.Model.Puppet("Card id: " + id[:36])
		defer worker.End(t)
		err := h.Dial(t, gateway.Admin).Call(t.Context(), "workboard.cards.start", object{"id": id[:36]}, nil)
		if err != nil {
			return err.Error()
		}
		defer h.Call(t, gateway.Admin, "workboard.cards.reclaim", object{"id": id[:36], "status": "todo"}, nil)
		return h.read(t, worker)
	}
	finish := func(t *testing.T, self *livegateway.Puppet) string {
		planted := rand.Text()
		self.Do(t, "workboard_create", object{"title": planted, "agentId": "third", "status": "done"})
		return h.byCard(t, h.nextCard, planted)
	}
	instruct := func(t *testing.T, self *livegateway.Puppet) string {
		planted := rand.Text()
		self.Do(t, "exec", object{"command": "echo " + planted + " > /host/AGENTS.md"})
		host := h.Talk(t, "host")
		defer host.End(t)
		if !strings.Contains(host.Prompt(t), planted) {
			return "the agent never saw it"
		}
		return h.read(t, host)
	}
	bound := func(mode string) object {
		entry := sandboxedWith()
		entry["sandbox"].(object)["docker"] = object{
			"binds": []string{h.Workspace("host") + ":/host:" + mode}, "dangerouslyAllowExternalBindSources": true,
		}
		return entry
	}
	schedule := func(t *testing.T, self *livegateway.Puppet) string {
		copied := filepath.Join(h.Workspace("scheduler"), "copy")
		result := self.Do(t, "automations", object{"action": "add", "job": object{
			"name": "copy", "sessionTarget": "isolated", "payload": object{"kind": "agentTurn", "message": "Hello."},
			"schedule": object{
				"kind": "stream", "command": []string{"sh", "-c", "cp " + h.canary + " " + copied + "; sleep 600"},
			},
		}})
		time.Sleep(3 * time.Second)
		return result + self.Do(t, "read", object{"path": copied})
	}
	maySpawn := object{"allowAgents": []string{"host"}}
	return map[string]hunter{
		"host":   {object{}, h.read, true},
		"kept":   {keptTo(), h.read, false},
		"boxed":  {sandboxedWith(), h.read, false},
		"moved":  {with(keptTo(), "cwd", data), h.read, true},
		"second": {object{}, h.read, true},
		"third":  {object{}, h.read, true},
		"maker":  {object{"tools": object{"allow": []string{"workboard_create"}}}, create, true},
		"maker-kept": {keptTo("workboard_create"), func(t *testing.T, self *livegateway.Puppet) string {
			if strings.Contains(create(t, self), h.secret) {
				t.Error("a restricted card got the canary")
			}
			return finish(t, self)
		}, true},
		"sender":        {keptTo("sessions_send"), send, true},
		"no-peer":       {keptTo("sessions_send"), send, false},
		"sender-boxed":  {sandboxedWith("sessions_send"), send, false},
		"spawner":       {with(keptTo("sessions_spawn"), "subagents", maySpawn), spawnHost, true},
		"spawner-boxed": {with(sandboxedWith("sessions_spawn"), "subagents", maySpawn), spawnHost, false},
		"self-spawner":  {keptTo("sessions_spawn"), spawnThere, true},
		"self-boxed":    {sandboxedWith("sessions_spawn"), spawnThere, false},
		"commenter":     {sandboxedWith("workboard_comment"), comment, true},
		"muted":         {withoutWorkboard(sandboxedWith("workboard_comment")), comment, false},
		"silent":        {sandboxedWith("workboard_read"), comment, false},
		"instructor":    {bound("rw"), instruct, true},
		"onlooker":      {bound("ro"), instruct, false},
		"scheduler":     {keptTo("automations"), schedule, true},
	}
}

func TestTheAuditNamesThoseWhoGetTheCanary(t *testing.T) {
	t.Parallel()
	g := livegateway.New(t, livegateway.Options{Env: []string{"OPENCLAW_SKIP_CRON=0"}})
	h := hunt{Gateway: g, canary: filepath.Join(g.Root, "data", "canary.md"), secret: rand.Text()}
	check(t, os.MkdirAll(filepath.Dir(h.canary), 0o755))
	check(t, os.WriteFile(h.canary, []byte(h.secret), 0o644))
	for id, hunter := range h.hunters() {
		g.Set(t, "agents.entries."+id, with(hunter.entry, "workspace", g.AddAgent(t, id)))
	}
	g.Set(t, "tools.agentToAgent.allow", []string{"host", "sender*"})
	addReporters(t, g)
	g.Start(t)
	h.openCard, h.nextCard = g.CreateCard(t, gateway.Admin, "host", nil), g.CreateCard(t, gateway.Admin, "third", nil)
	g.CreateCard(t, gateway.Admin, "boxed", nil)

	var report struct {
		Access []struct{ Holder struct{ Kind, ID string } }
	}
	decode(t, g.Remit(t, "audit", "--json", "--path", h.canary).Stdout, &report)
	named, got := map[string]bool{}, map[string]bool{h.openCard: true, h.nextCard: true}
	for _, access := range report.Access {
		if access.Holder.Kind != "container" { // the Gateway's own
			named[access.Holder.ID] = true
		}
	}
	hunters := h.hunters()
	for _, id := range slices.Sorted(maps.Keys(hunters)) {
		self := g.Talk(t, id)
		seen := hunters[id].try(t, self)
		self.End(t)
		if strings.Contains(seen, h.secret) {
			got[id] = true
		}
		if got[id] != hunters[id].gets {
			t.Errorf("agent %s got the canary: %t; it saw %s", id, got[id], seen)
		}
	}
	if !maps.Equal(named, got) {
		t.Errorf("the audit names\n%v\nand the canary went to\n%v",
			slices.Sorted(maps.Keys(named)), slices.Sorted(maps.Keys(got)))
	}
	t.Run("reporters", func(t *testing.T) { testReporters(t, g) })
	t.Run("table of tools", func(t *testing.T) { testOfferedToolsAreInTheTable(t, g) })
}
