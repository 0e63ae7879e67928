//go:build e2e && linux

package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// BenchmarkConfinedCalls sets confined agents beside one with no sandbox and one in Docker, on one Gateway.
func BenchmarkConfinedCalls(b *testing.B) {
	testenv.Bubblewrap(b)
	c := startContest(b)
	inWorkspace := func(agent string, serial int) string {
		name := fmt.Sprint("in-", serial)
		c.WriteFile(b, filepath.Join(c.Workspace(agent), name), "some notes", 0o644)
		return name
	}
	echo := func(string) toolCall { return echoing }
	c.timeFirstCommand(b)

	// After a command, remit prepares the next sandbox. The pause keeps that work from slowing a peer's call.
	c.compare(b, trial{what: "exec", call: echo, rounds: 40, calls: 1, pause: 150 * time.Millisecond, overDocker: 2})
	c.compare(b, trial{
		what: "exec, five in a row", call: echo, rounds: 8, calls: 5, pause: 150 * time.Millisecond, overDocker: 2,
	})
	c.compare(b, trial{
		what: "exec that writes", call: func(string) toolCall { return writingByCommand },
		rounds: 40, calls: 1, pause: 150 * time.Millisecond, overDocker: 2,
	})
	for _, tool := range []struct {
		name string
		call func(agent string) toolCall
	}{
		{"read", func(agent string) toolCall {
			return func(serial int) step {
				return step{"read", livegateway.Object{"path": inWorkspace(agent, serial)}, "some notes"}
			}
		}},
		{"write", func(string) toolCall { return writing(".") }},
		{"edit", func(agent string) toolCall {
			return func(serial int) step {
				edits := []livegateway.Object{{"oldText": "some", "newText": "other"}}
				return step{"edit", livegateway.Object{"path": inWorkspace(agent, serial), "edits": edits}, "replaced"}
			}
		}},
	} {
		c.compare(b, trial{what: tool.name, call: tool.call, rounds: 40, calls: 1, overDocker: 5})
	}
	wantRecorded(b, c.Gateway, "large")
	printResidentsPeak(b, c.Gateway)
}

// The agents, of which the first is the peer of all, and the last is the one in Docker.
var contenders = []struct{ agent, label string }{
	{"free", ""}, {"confined", "confined"}, {"home", "reading ~"}, {"many", "with 200 grants"},
	{"large", "in 100,000 files"}, {"docker", ""},
}

type contest struct {
	*livegateway.Gateway
	timer rivals
}

func startContest(b *testing.B) *contest {
	g := livegateway.New(b, livegateway.Options{LikeAHost: true})
	for _, contender := range contenders {
		g.Set(b, "agents.entries."+contender.agent, livegateway.Object{
			"workspace": g.AddAgent(b, contender.agent),
			"tools":     livegateway.Object{"allow": []string{"exec", "read", "write", "edit"}},
		})
	}
	g.Set(b, "agents.defaults.maxConcurrent", 4*len(contenders))
	// OpenClaw's file tools run Python in the container, and the tests' image has none.
	g.Set(b, "agents.entries.docker.sandbox", livegateway.Object{
		"mode": "all", "workspaceAccess": "rw", "docker": livegateway.Object{
			"binds":                               []string{"/usr:/usr:ro", "/bin:/bin:ro", "/lib:/lib:ro", "/lib64:/lib64:ro"},
			"dangerouslyAllowExternalBindSources": true,
		},
	})
	g.WriteFile(b, filepath.Join(g.Home, ".ssh", "id_ed25519"), "a key", 0o600)
	for i := range 20 {
		g.Mkdir(b, filepath.Join(g.Home, fmt.Sprint("folder-", i)))
	}
	fillWorkspace(b, g, "large")
	many := []string{"grant", "many", "--yes"}
	for i := range 200 {
		folder := filepath.Join(g.Root, "granted", fmt.Sprint(i))
		g.Mkdir(b, folder)
		many = append(many, "--write", folder)
	}
	for _, args := range [][]string{
		{"confine", "confined", "home", "many", "large", "--yes"}, {"grant", "home", "--read", "~", "--yes"}, many,
	} {
		if result := g.Remit(b, args...); result.Exit != 0 {
			b.Fatalf("%+v", result)
		}
	}
	g.Start(b)
	return &contest{Gateway: g}
}

// timeFirstCommand has no target, since that command waits for the first checkpoint, which has its own.
func (c *contest) timeFirstCommand(b *testing.B) {
	c.chat(b, "confined").End(b) // the Gateway's own first command is slow too
	chat := c.Talk(b, "large")
	defer chat.End(b)
	chat.Prompt(b)
	c.timer.first(b, "the first command in 100,000 files", chat)
}

// trial is one kind of call, of which each agent makes a few in each round.
type trial struct {
	what          string
	call          func(agent string) toolCall
	rounds, calls int
	pause         time.Duration // before an agent's first call of a round
	overDocker    float64       // the target
}

// dockerEvery is how many rounds pass for each in which Docker takes part, since its calls are slow.
const dockerEvery = 4

// compare gives each agent a new chat, and lets each go first in turn, after one round that warms them up.
func (c *contest) compare(b *testing.B, t trial) {
	var chats []*livegateway.Puppet
	for _, contender := range contenders {
		chat := c.chat(b, contender.agent)
		defer chat.End(b)
		chats = append(chats, chat)
	}
	const free, confined = 0, 1
	docker := len(contenders) - 1
	times := make([][]time.Duration, len(contenders))
	for round := range t.rounds + 1 {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			if i == docker && round%dockerEvery != 0 {
				continue
			}
			time.Sleep(t.pause)
			var took time.Duration
			for range t.calls {
				took += c.timer.round(b, chats[i:i+1], t.call(contenders[i].agent))
			}
			if round > 0 {
				times[i] = append(times[i], took/time.Duration(t.calls))
			}
		}
	}
	for i := confined; i < docker; i++ {
		what := fmt.Sprintf("%s: %s / no sandbox", t.what, contenders[i].label)
		ratio(what, pairedMiddle(times[i], times[free]), middle(times[free]), "at most", 1.15)
	}
	ratio(t.what+": Docker / confined", middle(times[docker]), pairedMiddle(times[confined], times[free]),
		"at least", t.overDocker)
}

// chat proves that the agent's commands run where the comparison says.
func (c *contest) chat(b *testing.B, agent string) *livegateway.Puppet {
	want := "/run/remit/home"
	switch agent {
	case "free":
		want = c.Home
	case "docker":
		want = "/workspace"
	}
	chat := c.Talk(b, agent)
	if got := chat.Do(b, "exec", livegateway.Object{"command": "echo $HOME"}); !strings.HasPrefix(got, `"`+want) {
		b.Fatalf("agent %s has the home %s, want %s", agent, got, want)
	}
	return chat
}
