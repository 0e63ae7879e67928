//go:build e2e && unix

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

// installation has that many agents, each with a checkout and a sandbox fit for confined work, and the cards.
func installation(b *testing.B, agents, cards int, card func(root string, i int) gatecase.Card) gatecase.Built {
	c := gatecase.Load(b)[0]
	var entries []string
	for i := range agents {
		entries = append(entries, fmt.Sprintf(`"a%d":{"workspace":"$ROOT/ws/a%[1]d"}`, i))
	}
	c.Config = strings.Replace(
		c.Config, `"a":{"workspace":"$ROOT/ws/a"},"b":{"workspace":"$ROOT/ws/b"}`, strings.Join(entries, ","), 1,
	)
	c.Tree, c.Card = []gatecase.Entry{{Git: "checkout"}}, card("$ROOT", 0)
	built := c.Build(b)
	for i := range agents {
		if err := os.CopyFS(built.Path(fmt.Sprintf("ws/a%d", i)), os.DirFS(built.Path("checkout"))); err != nil {
			b.Fatal(err)
		}
	}
	rest := []gatecase.Card{}
	for i := 1; i < cards; i++ {
		rest = append(rest, card(built.Root, i))
	}
	built.Store(b, rest...)
	return built
}

func restrictedCard(i, agent int, kind, folder string, roots ...string) gatecase.Card {
	access, _ := json.Marshal(map[string]any{"unrestricted": false, "roots": roots, "writable": true})
	return gatecase.Card{
		ID: fmt.Sprintf("%08x-0000-4000-8000-000000000000", i), Title: fmt.Sprintf("Card %d", i),
		AgentID: fmt.Sprintf("a%d", agent), BoardID: fmt.Sprintf("board-%d", i%7),
		Workspace: json.RawMessage(fmt.Sprintf(`{"kind":%q,"path":%q}`, kind, folder)), WorkspaceAccess: access,
	}
}

// soundBoard has that many sound restricted cards, of three kinds, spread over the agents.
func soundBoard(b *testing.B, agents, cards int) gatecase.Built {
	return installation(b, agents, cards, func(root string, i int) gatecase.Card {
		workspace := fmt.Sprintf("%s/ws/a%d", root, i%agents)
		return restrictedCard(i, i%agents, []string{"dir", "worktree", "scratch"}[i%3], workspace, workspace)
	})
}

func confinedBoard(b *testing.B, cards int) gatecase.Built { return soundBoard(b, 10, cards) }

// operatorsCards has cards as operator.write makes them, with a root for each agent.
func operatorsCards(b *testing.B, agents, cards int) gatecase.Built {
	return installation(b, agents, cards, func(root string, i int) gatecase.Card {
		var roots []string
		for agent := range agents {
			roots = append(roots, fmt.Sprintf("%s/ws/a%d", root, agent))
		}
		return restrictedCard(i, i%agents, "dir", roots[i%agents], roots...)
	})
}

// subfolderBoard spreads its cards over that many folders of one workspace. Each card is denied, with its folder named.
func subfolderBoard(b *testing.B, folders, cards int) gatecase.Built {
	built := installation(b, 10, cards, func(root string, i int) gatecase.Card {
		return restrictedCard(i, 0, "dir", fmt.Sprintf("%s/ws/a0/f%d", root, i%folders), root+"/ws/a0")
	})
	for i := range folders {
		built.Add(b, gatecase.Entry{Dir: fmt.Sprintf("ws/a0/f%d", i)})
	}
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
	ratio("openclaw sandbox explain / check of one card", peer, one, "at least", 80)
	ratio("check of 2,000 cards / of one", all, one, "at most", 25)
}

// checkAll takes turns between the boards, so that a change in the machine's speed falls on each alike.
func checkAll(b *testing.B, runs, want int, boards ...gatecase.Built) []cost {
	costs := make([]cost, len(boards))
	for range runs + 1 {
		for i, board := range boards {
			costs[i].add(b, remit(b, board, "check", "--json")(), want)
		}
	}
	return costs
}

func BenchmarkCheckAmongAgents(b *testing.B) {
	costs := checkAll(b, 11, 0, operatorsCards(b, 500, 1), operatorsCards(b, 2, 1))
	ratio("check of one card among 500 agents / among 2", costs[0].median(), costs[1].median(), "at most", 4)
}

func BenchmarkCheckInFolders(b *testing.B) {
	costs := checkAll(b, 5, 1, subfolderBoard(b, 1, 1), subfolderBoard(b, 2000, 2000), subfolderBoard(b, 20000, 20000))
	ratio("check of 2,000 cards in 2,000 folders / of one card", costs[1].median(), costs[0].median(), "at most", 30)
	ratio("check of 20,000 cards in 20,000 folders / of 2,000", costs[2].median(), costs[1].median(), "at most", 12)
	costs[1].printPeak("2,000 cards in 2,000 folders", 150)
	costs[2].printPeak("20,000 cards in 20,000 folders", 1500)
}

func BenchmarkCheckInWorkspaces(b *testing.B) {
	costs := checkAll(b, 5, 0, soundBoard(b, 200, 200), soundBoard(b, 2000, 2000))
	ratio("check of 2,000 cards of 2,000 agents / 200 of 200", costs[1].median(), costs[0].median(), "at most", 12)
	costs[1].printPeak("2,000 cards of 2,000 agents", 1500)
}

// An operator's card has a root for every agent, so ten times the agents are a hundred times the roots.
func BenchmarkCheckOfOperatorsCards(b *testing.B) {
	costs := checkAll(b, 5, 0, operatorsCards(b, 50, 50), operatorsCards(b, 500, 500))
	ratio(
		"check of an operator's card for each of 500 agents / of 50", costs[1].median(), costs[0].median(), "at most", 20,
	)
}

func BenchmarkCheckWithOwnRule(b *testing.B) {
	rule, err := os.ReadFile("../examples/rules/custom/gate/board_folder/board_folder.rego")
	if err != nil {
		b.Fatal(err)
	}
	ruled := confinedBoard(b, 2000)
	ruled.Add(b, gatecase.Entry{File: "state/remit/policy/board_folder.rego", Text: string(rule)})
	costs := checkAll(b, 5, 0, ruled, confinedBoard(b, 2000))
	ratio("check of 2,000 cards with an operator's rule / with none", costs[0].median(), costs[1].median(), "at most", 3)
}
