//go:build e2e && unix

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func BenchmarkAudit(b *testing.B) {
	audit := func(board gatecase.Built) time.Duration {
		board.Env = map[string]string{"OPENCLAW_GATEWAY_PORT": fmt.Sprint(testenv.FreePort(b))}
		return median(b, 5, 1, remit(b, board, "audit", "--json")) // the plugin is absent, which is a finding
	}
	scatter := func(board gatecase.Built) gatecase.Built {
		board.Exec(b, statedir.BoardDB, `UPDATE workboard_cards SET automation_json =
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
	bound := func(agents int) time.Duration {
		return median(b, 3, 1, remit(b, boundByNever(b, agents), "audit", "--json"))
	}
	ratio("audit of 500 agents that never binds / of 50", bound(500), bound(50), "at most", 15)
}

// boundByNever has agents with no sandbox, each of which has the host except never and the protected paths.
func boundByNever(b *testing.B, agents int) gatecase.Built {
	return gatecase.Case{
		Config: `{tools: {allow: ["read", "write", "sessions_send"]}, ` +
			`agents: {ownership: "explicit", entries: {` + roster(agents) + `}}}`,
		Tree: []gatecase.Entry{{File: "state/remit/grants.json5", Text: `{never: ["~/prod"]}`}},
		Card: gatecase.Card{ID: "c", AgentID: "a0"},
		Env:  map[string]string{"OPENCLAW_GATEWAY_PORT": fmt.Sprint(testenv.FreePort(b))},
	}.Build(b)
}

// BenchmarkAuditSize has agents that can all message each other, and 40 cards for each.
func BenchmarkAuditSize(b *testing.B) {
	for _, c := range []struct{ agents, fileMB int }{{50, 3}, {500, 30}} {
		board := talkingBoard(b, c.agents, 40*c.agents)
		for _, format := range []string{"json", "html"} {
			var spent cost
			spent.add(b, remit(b, board, "audit", "--format", format, "--output", "report")(), 1)
			report, err := os.Stat(board.Path("report"))
			if err != nil {
				b.Fatal(err)
			}
			what := fmt.Sprintf("audit of %d agents and %d cards as %s", c.agents, 40*c.agents, format)
			megabytes(what, report.Size(), c.fileMB)
			megabytes("its peak memory", spent.peak, 300)
		}
	}
}

func megabytes(what string, bytes int64, target int) {
	got, outcome := float64(bytes)/1e6, "met"
	if got > float64(target) {
		outcome = "MISSED"
	}
	fmt.Printf("%-58s %7.1f MB  (at most %d: %s)\n", what, got, target, outcome)
}

func talkingBoard(b *testing.B, agents, cards int) gatecase.Built {
	card := func(root string, i int) gatecase.Card {
		workspace := fmt.Sprintf("%s/ws/a%d", root, i%agents)
		return restrictedCard(i, i%agents, "dir", workspace, workspace)
	}
	built := gatecase.Case{
		Config: `{tools: {sandbox: {tools: {allow: ["read", "write", "exec", "sessions_send"]}}}, agents: {
			defaults: {sandbox: {mode: "all", scope: "session", workspaceAccess: "rw", sessionToolsVisibility: "all"}},
			ownership: "explicit", entries: {` + roster(agents) + `}}}`,
		Card: card("$ROOT", 0), Env: map[string]string{"OPENCLAW_GATEWAY_PORT": fmt.Sprint(testenv.FreePort(b))},
	}.Build(b)
	var rest []gatecase.Card
	for i := 1; i < cards; i++ {
		rest = append(rest, card(built.Root, i))
	}
	built.Store(b, rest...)
	return built
}

func roster(agents int) string {
	var entries strings.Builder
	for i := range agents {
		fmt.Fprintf(&entries, `a%d: {workspace: "$ROOT/ws/a%[1]d"},`, i)
	}
	return entries.String()
}

// talkingAgents have a route for each pair of them, and no one of them has the whole host.
func talkingAgents(b *testing.B, agents int) gatecase.Built {
	return gatecase.Case{
		Config: `{tools: {allow: ["read", "write", "sessions_send"], fs: {workspaceOnly: true}}, ` +
			`agents: {ownership: "explicit", entries: {` + roster(agents) + `}}}`,
		Card: gatecase.Card{ID: "c", AgentID: "a0"},
	}.Build(b)
}
