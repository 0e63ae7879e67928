//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func addReporters(t *testing.T, g *livegateway.Gateway) {
	t.Helper()
	g.AddAgent(t, "reporter")
	g.AddAgent(t, "reporter-denied")
	g.Set(t, "agents.entries.reporter-denied.tools.deny", []string{"workboard"})
}

// OpenClaw starts a worker whose tools are denied by their plugin's id, and then does not offer them to it.
func testReporters(t *testing.T, g *livegateway.Gateway) {
	for agent, reports := range map[string]bool{"reporter": true, "reporter-denied": false} {
		var checked struct{ Decisions []decision }
		decode(t, g.Remit(t, "check", "--agent", agent, "--json").Stdout, &checked)
		verdict := checked.Decisions[0]
		if verdict.Allow != reports || slices.Contains(verdict.Reasons, reason{"tools.required_blocked"}) == reports {
			t.Errorf("the verdict on agent %s is %+v", agent, verdict)
		}
		worker := g.Work(t, gateway.Write, g.CreateCard(t, gateway.Write, agent, nil))
		if offered := worker.Tools(t); slices.Contains(offered, "workboard_complete") != reports {
			t.Errorf("a worker of agent %s is offered %v", agent, offered)
		}
		worker.End(t)
	}
}

func testOfferedToolsAreInTheTable(t *testing.T, g *livegateway.Gateway) {
	chat := g.Talk(t, "host")
	defer chat.End(t)
	offered, table := chat.Tools(t), release.Newest().ToolTable()
	if !slices.Contains(offered, "exec") {
		t.Errorf("an agent without a tool list is offered %v", offered)
	}
	for _, name := range offered {
		i := slices.IndexFunc(table, func(tool release.Tool) bool { return tool.Name == name })
		if i < 0 || table[i].Absent || table[i].Optional {
			t.Errorf("%s is offered unasked, and the table does not say so", name)
		}
	}
}
