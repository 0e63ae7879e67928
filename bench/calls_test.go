//go:build e2e && linux

package bench

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/internal/testenv/livegateway"
)

const atOnce = 16

// BenchmarkCalls sets sessions that the plugin judges beside sessions that it does not, on one Gateway.
func BenchmarkCalls(b *testing.B) {
	g := livegateway.New(b, livegateway.Options{})
	for i := range atOnce {
		g.AddAgent(b, fmt.Sprint("a", i))
	}
	g.AddAgent(b, "large")
	for _, agent := range []string{"bound", "free"} {
		g.Set(b, "agents.entries."+agent, livegateway.Object{
			"workspace": g.Workspace(agent), "tools": livegateway.Object{"allow": []string{"read", "write"}},
		})
	}
	g.Set(b, "agents.defaults.maxConcurrent", 4*atOnce)
	g.Set(b, "agents.defaults.subagents.maxConcurrent", 4*atOnce)
	g.Remit(b, "plugin", "install", "--yes")
	g.Start(b)
	b.Run("chat", func(b *testing.B) {
		folder := grantFolders(b, g, 1)
		chats := startChats(b, g, 1)
		chats.compare(b, "a bound chat's read / an unbound one's", 150, 1.05, reading(b, folder))
		chats.compare(b, "the same for write", 150, 1.05, writing(folder))
		chats.pause = time.Second
		chats.compare(b, "the same for read, a second apart", 20, 1.05, reading(b, folder))
	})
	b.Run("chats", func(b *testing.B) {
		folder := grantFolders(b, g, 1000)
		chats := startChats(b, g, atOnce)
		chats.compare(b, "the same for read, 16 at once and 1,000 grants", 10, 1.05, reading(b, folder))
		chats.compare(b, "the same for write, 16 at once and 1,000 grants", 10, 1.05, writing(folder))
	})
	b.Run("cards", func(b *testing.B) {
		grantFolders(b, g, 1)
		var workers rivals
		for i := range atOnce {
			agent := fmt.Sprint("a", i)
			workers.add(b, g.Work(b, gateway.Write, g.CreateCard(b, gateway.Write, agent, nil)), g.Talk(b, agent))
			if i == 0 {
				workers.compare(b, "a card worker's command / an unjudged one", 30, 1.1, echoing)
				workers.compare(b, "the same for one that writes", 30, 1.1, writingByCommand)
			}
		}
		workers.compare(b, "the same for 16 at once", 6, 1.1, echoing)
	})
	b.Run("checkout", func(b *testing.B) {
		fillWorkspace(b, g, "large")
		var workers rivals
		workers.add(b, g.Work(b, gateway.Write, g.CreateCard(b, gateway.Write, "large", nil)), g.Talk(b, "large"))
		workers.first(b, "a card worker's first command in 100,000 files", workers.judged[0])
		workers.compare(b, "its later ones, which write / unjudged ones", 30, 1.1, writingByCommand)
		wantRecorded(b, g, "large")
		printResidentsPeak(b, g)
	})
}

// fillWorkspace makes it a checkout of 100,000 files.
func fillWorkspace(b *testing.B, g *livegateway.Gateway, agent string) {
	if err := os.Remove(g.Workspace(agent)); err != nil { // Git works only in a folder that is its user's own
		b.Fatal(err)
	}
	fillCheckout(b, g.Workspace(agent), 100_000)
	testenv.Git(b, g.Workspace(agent), "repack", "-adq", "--window=0") // as a clone's objects are
	g.Own(b, g.Workspace(agent))
	syscall.Sync() // or the disk would still be busy with those files
}

// wantRecorded proves that the agent's commands were timed with checkpoints.
func wantRecorded(b *testing.B, g *livegateway.Gateway, agent string) {
	if result := g.Remit(b, "runs", "--json", "--agent", agent); !strings.Contains(result.Stdout, "by-command-") {
		b.Fatalf("no run has what the commands wrote: %+v", result)
	}
}

func printResidentsPeak(b *testing.B, g *livegateway.Gateway) {
	for _, id := range g.Residents(b) {
		status := testenv.Run(b, g.Command(b, "cat", "/proc/"+id+"/status")).Stdout
		megabytes("Peak memory of the plugin's process", peakMemory(status), 150)
	}
}

// grantFolders lets the agent "bound" write some folders, and gives the last.
func grantFolders(b *testing.B, g *livegateway.Gateway, count int) (last string) {
	var quoted []string
	for i := range count {
		last = filepath.Join(g.Root, "granted", fmt.Sprint(i))
		quoted = append(quoted, strconv.Quote(last))
		if err := os.MkdirAll(last, 0o755); err != nil {
			b.Fatal(err)
		}
	}
	grants := fmt.Appendf(nil, "{version: 1, agents: {bound: {write: [%s]}}}", strings.Join(quoted, ",\n"))
	if err := os.WriteFile(filepath.Join(g.State, statedir.RemitDir, "grants.json5"), grants, 0o600); err != nil {
		b.Fatal(err)
	}
	return last
}

// startChats proves that only the bound agent's are judged.
func startChats(b *testing.B, g *livegateway.Gateway, count int) (chats rivals) {
	for range count {
		chats.add(b, g.Talk(b, "bound"), g.Talk(b, "free"))
	}
	outside := livegateway.Object{"path": "/etc/passwd"}
	refused, read := chats.judged[0].Do(b, "read", outside), chats.unjudged[0].Do(b, "read", outside)
	if !strings.Contains(refused, "call.outside") || !strings.Contains(read, "root:") {
		b.Fatalf("the bound agent got %s, and the other %s", refused, read)
	}
	return chats
}

// step is a tool call, with a text that its result must have.
type step struct {
	tool      string
	arguments livegateway.Object
	want      string
}

// toolCall gives a step that is like no earlier one.
type toolCall func(serial int) step

// reading takes a new file each time, since remit remembers its verdicts.
func reading(b *testing.B, folder string) toolCall {
	return func(serial int) step {
		file := filepath.Join(folder, fmt.Sprint("in-", serial))
		if err := os.WriteFile(file, []byte("some notes"), 0o644); err != nil {
			b.Fatal(err)
		}
		return step{"read", livegateway.Object{"path": file}, "some notes"}
	}
}

func writing(folder string) toolCall {
	return func(serial int) step {
		name := fmt.Sprint("out-", serial)
		return step{"write", livegateway.Object{"path": filepath.Join(folder, name), "content": name}, "wrote"}
	}
}

func echoing(serial int) step {
	return step{"exec", livegateway.Object{"command": fmt.Sprint("echo call ", serial)}, fmt.Sprint("call ", serial)}
}

func writingByCommand(serial int) step {
	command := fmt.Sprintf("echo call %d > by-command-%[1]d && echo written", serial)
	return step{"exec", livegateway.Object{"command": command}, "written"}
}

// rivals are as many judged runs as unjudged ones.
type rivals struct {
	judged, unjudged []*livegateway.Puppet
	pause            time.Duration // before each call
	calls            int
}

func (r *rivals) add(b *testing.B, judged, unjudged *livegateway.Puppet) {
	r.judged, r.unjudged = append(r.judged, judged), append(r.unjudged, unjudged)
	for _, run := range []*livegateway.Puppet{judged, unjudged} {
		run.Prompt(b)
		b.Cleanup(func() { run.End(b) })
	}
}

// compare lets each side go first in turn, after one round that warms them up. Calls slow down as a session grows, so
// what judging adds is taken within each round.
func (r *rivals) compare(b *testing.B, what string, rounds int, target float64, call toolCall) {
	var with, without []time.Duration
	for i := range rounds + 1 {
		if i%2 == 0 {
			with = append(with, r.round(b, r.judged, call))
		}
		without = append(without, r.round(b, r.unjudged, call))
		if i%2 == 1 {
			with = append(with, r.round(b, r.judged, call))
		}
	}
	ratio(what, pairedMiddle(with[1:], without[1:]), middle(without[1:]), "at most", target)
}

// first prints the time of one command that writes.
func (r *rivals) first(b *testing.B, what string, run *livegateway.Puppet) {
	took := r.round(b, []*livegateway.Puppet{run}, writingByCommand)
	fmt.Printf("%-58s %9s\n", what, took.Round(time.Millisecond))
}

// pairedMiddle is the peer's median, plus the median of what the other side took more in the same round.
func pairedMiddle(times, peers []time.Duration) time.Duration {
	var added []time.Duration
	for i := range times {
		added = append(added, times[i]-peers[i])
	}
	return middle(peers) + middle(added)
}

// round times a call in each run, from the model's answers to the last request with a result. Nothing polls:
// the mock model hands each request over as it arrives.
func (r *rivals) round(b *testing.B, runs []*livegateway.Puppet, call toolCall) time.Duration {
	time.Sleep(r.pause)
	var steps []step
	for range runs {
		r.calls++
		steps = append(steps, call(r.calls))
	}
	began := time.Now()
	for i, run := range runs {
		run.Begin(b, steps[i].tool, steps[i].arguments)
	}
	for _, run := range runs {
		run.Prompt(b)
	}
	took := time.Since(began)
	for i, run := range runs {
		if result := run.Result(b); !strings.Contains(result, steps[i].want) {
			b.Fatalf("the result %s lacks %q", result, steps[i].want)
		}
	}
	return took
}

// BenchmarkManyCalls asks the plugin's child directly, since a Gateway would need hours.
func BenchmarkManyCalls(b *testing.B) {
	board := gatecase.Case{
		Config: "{}", Tree: []gatecase.Entry{{Dir: "state/workspace"}}, Card: gatecase.Card{ID: "c"},
	}.Build(b)
	board.Exec(b, statedir.BoardDB, `UPDATE workboard_cards SET status = 'running', claim_json = '{"claimedAt":1}'`)
	child := remit(b, board, "plugin", "hook", "--stay")()
	in, _ := child.StdinPipe()
	out, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		b.Fatal(err)
	}
	answers, began := bufio.NewScanner(out), time.Now()
	for i := 1; i <= 100_000; i++ {
		fmt.Fprintf(in, `{"version":1,"id":%d,"ask":"call","call":{"tool":"exec","params":{"command":"echo `+
			`%[1]d"}},"run":{"agentId":"main",`+
			`"sessionKey":"subagent:workboard-default-c","runId":"workboard:c:2","senderIsOwner":true,`+
			`"connection":{"scopes":["operator.admin"]}}}`+"\n", i)
		if !answers.Scan() || !strings.Contains(answers.Text(), `"allow":true`) {
			b.Fatal(answers.Text())
		}
		if i == 10_000 || i == 100_000 {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", child.Process.Pid))
			fmt.Printf("peak memory after %d calls of %s each: %d MB\n",
				i, time.Since(began)/time.Duration(i), peakMemory(string(status))/1e6)
		}
	}
	if err := cmp.Or(in.Close(), child.Wait()); err != nil {
		b.Fatal(err)
	}
}
