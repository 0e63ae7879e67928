//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// addCoder adds a sandboxed agent whose model prefers Code Mode, of which the config says nothing else.
func addCoder(t *testing.T, g *livegateway.Gateway) {
	model := func(id string) object {
		return object{"id": id, "name": id, "contextWindow": 200000, "maxTokens": 4096}
	}
	keen := with(model("keen"), "compat", object{"codeMode": "preferred"})
	g.Set(t, "models.providers.mock.models", []object{model("m"), keen})
	g.AddAgent(t, "coder")
	g.Set(t, "agents.entries.coder.model", "mock/keen")
}

// executorOf runs a restricted card of the agent, and tells the executors apart by how each words an error.
func (g enforced) executorOf(t *testing.T, agent string) string {
	t.Helper()
	card := g.CreateCard(t, gateway.Write, agent, nil)
	w := g.Work(t, gateway.Write, card)
	result := w.Do(t, "exec", object{"code": "try { null.x } catch (error) { return error.message }"})
	w.End(t)
	g.AwaitRun(t, g.Card(t, card).RunID)
	g.Call(t, gateway.Write, "workboard.cards.delete", object{"id": card}, nil)
	switch {
	case strings.Contains(result, "Cannot read properties of null"):
		return "node"
	case strings.Contains(result, "cannot read property 'x' of null"):
		return "quickjs"
	}
	t.Logf("exec gave %s", result)
	return "none"
}

func testCodeMode(t *testing.T, g enforced) {
	g.remit(t, 0, nil, "check", "--agent", livegateway.Worker)
	if executor := g.executorOf(t, livegateway.Worker); executor != "none" {
		t.Errorf("remit allows a model that got the executor %s", executor)
	}

	var report struct{ Decisions []decision }
	g.remit(t, 1, &report, "check", "--agent", "coder", "--json")
	if reasons := report.Decisions[0].Reasons; !slices.Equal(reasons, []reason{{"runtime.code_mode"}}) {
		t.Errorf("reasons: %v", reasons)
	}
	if executor := g.executorOf(t, "coder"); executor != "node" {
		t.Fatalf("by default the executor is %s", executor)
	}

	g.remit(t, 0, nil, "check", "--agent", "coder", "--apply", "--yes")
	var executor string
	livegateway.Await(t, "the Gateway to reload its config", func() bool {
		executor = g.executorOf(t, "coder")
		return executor != "node"
	})
	if executor != "quickjs" {
		t.Errorf("after the cure the executor is %s", executor)
	}
}

// testScripts needs the plugin, the coder, and an agent "isolated" that always has Code Mode in QuickJS.
func testScripts(t *testing.T, g enforced) {
	start := func(scope, agent string) worker {
		card := g.CreateCard(t, scope, agent, nil)
		return worker{g, g.Work(t, scope, card), card, g.Workspace(agent)}
	}
	onHost := start(gateway.Admin, "coder")
	onHost.want(t, "runtime.code_mode", "exec", object{"code": "return 1"})
	onHost.End(t)
	shown := g.remit(t, 0, nil, "check", onHost.card, "--as", gateway.Admin)
	if !strings.Contains(shown, "runtime.code_mode") {
		t.Errorf("there is no warning:\n%s", shown)
	}

	w := start(gateway.Write, "isolated")
	w.want(t, "", "exec", object{"code": "return 1"})
	w.want(t, "call.protected", "exec", object{"code": `return await write({path: ".git/config", content: "x"})`})
	rule := filepath.Join(g.State, "remit", "policy", "closed.rego")
	check(t, os.MkdirAll(filepath.Dir(rule), 0o700))
	closed := fmt.Sprintf("package custom.gate.closed\ndeny contains \"no\" if input.card.id == %q", w.card)
	check(t, os.WriteFile(rule, []byte(closed), 0o600))
	time.Sleep(time.Second)
	w.want(t, "custom.closed", "exec", object{"code": `return await read({path: "x"})`})
	w.Do(t, "exec", object{
		"code": fmt.Sprintf(`await workboard_block({id: %q, token: %q, reason: "It is closed."})`, w.card, w.Token(t)),
	})
	w.End(t)
	if !strings.Contains(fmt.Sprint(g.AwaitCard(t, w.card)), "It is closed.") {
		t.Errorf("the worker could not report: %+v", g.Card(t, w.card))
	}
}
