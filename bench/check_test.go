//go:build e2e

package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

// confinedBoard has that many sound restricted cards, of three kinds, over ten agents with a checkout each.
func confinedBoard(b *testing.B, cards int) gatecase.Built {
	const agents = 10
	c := gatecase.Load(b)[0]
	var entries []string
	c.Tree = nil
	for i := range agents {
		entries = append(entries, fmt.Sprintf(`"a%d":{"workspace":"$ROOT/ws/a%[1]d"}`, i))
		c.Tree = append(c.Tree, gatecase.Entry{Git: fmt.Sprintf("ws/a%d", i)})
	}
	c.Config = strings.Replace(c.Config, `"a":{"workspace":"$ROOT/ws/a"},"b":{"workspace":"$ROOT/ws/b"}`, strings.Join(entries, ","), 1)
	card := func(root string, i int) gatecase.Card {
		workspace := fmt.Sprintf("%s/ws/a%d", root, i%agents)
		return gatecase.Card{
			ID: fmt.Sprintf("%08x-0000-4000-8000-000000000000", i), Title: fmt.Sprintf("Card %d", i),
			AgentID: fmt.Sprintf("a%d", i%agents), BoardID: fmt.Sprintf("board-%d", i%7),
			Workspace:       json.RawMessage(fmt.Sprintf(`{"kind":%q,"path":%q}`, []string{"dir", "worktree", "scratch"}[i%3], workspace)),
			WorkspaceAccess: json.RawMessage(fmt.Sprintf(`{"unrestricted":false,"roots":[%q],"writable":true}`, workspace)),
		}
	}
	c.Card = card("$ROOT", 0)
	built := c.Build(b)
	var rest []gatecase.Card
	for i := 1; i < cards; i++ {
		rest = append(rest, card(built.Root, i))
	}
	built.Store(b, rest...)
	return built
}

func remit(b *testing.B, board gatecase.Built, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := exec.Command(testenv.Binary(b), args...)
		cmd.Env, cmd.Dir = board.Environ(testenv.Engine(b)), board.Root
		return cmd
	}
}

func openClaw(b *testing.B, board gatecase.Built, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return testenv.OpenClawCommand(b, board.Path("state"), release, args...) }
}

func BenchmarkCheck(b *testing.B) {
	board := confinedBoard(b, 2000)
	peer := median(b, 3, 0, openClaw(b, board, "sandbox", "explain", "--agent", "a0", "--json"))
	one := median(b, 21, 0, remit(b, board, "check", board.Card.ID, "--json"))
	all := median(b, 5, 0, remit(b, board, "check", "--json"))
	ratio("openclaw sandbox explain / check of one card", peer, one, "at least", 100)
	ratio("check of 2,000 cards / of one", all, one, "at most", 25)
}
