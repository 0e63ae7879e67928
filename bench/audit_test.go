//go:build e2e && unix

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func BenchmarkAudit(b *testing.B) {
	audit := func(board gatecase.Built) time.Duration {
		board.Env = map[string]string{"OPENCLAW_GATEWAY_PORT": fmt.Sprint(testenv.FreePort(b))}
		return median(b, 5, 1, remit(b, board, "audit", "--json")) // the plugin is absent, which is a finding
	}
	scatter := func(board gatecase.Built) gatecase.Built {
		board.Exec(b, openclaw.BoardDB, `UPDATE workboard_cards SET automation_json =
			json_set(automation_json, '$.workspace.path', (automation_json ->> '$.workspace.path') || '/' || id)`)
		return board
	}
	small, large := confinedBoard(b, 2000), confinedBoard(b, 20000)
	peer := median(b, 3, 0, openClaw(b, small, "security", "audit", "--json"))
	ours := audit(small)
	ratio("openclaw security audit / audit of 2,000 cards", peer, ours, "at least", 100)
	ratio("audit of 20,000 cards / of 2,000", audit(large), ours, "at most", 12)
	ratio("the same, with a path for each card", audit(scatter(large)), audit(scatter(small)), "at most", 12)
	ratio("audit of 500 agents that can all write to each other / of 50", audit(talkingAgents(b, 500)),
		audit(talkingAgents(b, 50)), "at most", 15)
}

// talkingAgents have a route for each pair of them, and no one of them has the whole host.
func talkingAgents(b *testing.B, agents int) gatecase.Built {
	var entries strings.Builder
	for i := range agents {
		fmt.Fprintf(&entries, `a%d: {workspace: "$ROOT/ws/a%[1]d"},`, i)
	}
	return gatecase.Case{
		Config: `{tools: {allow: ["read", "write", "sessions_send"], fs: {workspaceOnly: true}}, ` +
			`agents: {ownership: "explicit", entries: {` + entries.String() + `}}}`,
		Card: gatecase.Card{ID: "c", AgentID: "a0"},
	}.Build(b)
}
