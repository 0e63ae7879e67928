//go:build e2e && unix

package e2e

import (
	"slices"
	"strings"
	"testing"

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
