//go:build e2e && linux

package bench

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// BenchmarkCalls sets a worker beside an ordinary session of the same agent, which the plugin does not judge.
func BenchmarkCalls(b *testing.B) {
	const workers = 16
	g := livegateway.New(b, livegateway.Options{})
	for i := range workers {
		g.AddAgent(b, fmt.Sprint("a", i))
	}
	g.Set(b, "agents.defaults.maxConcurrent", 4*workers)
	g.Set(b, "agents.defaults.subagents.maxConcurrent", 4*workers)
	g.Remit(b, "plugin", "install", "--yes")
	g.Start(b)
	var judged, unjudged []*livegateway.Puppet
	for i := range workers {
		agent := fmt.Sprint("a", i)
		judged = append(judged, g.Work(b, gateway.Write, g.CreateCard(b, gateway.Write, agent, nil)))
		unjudged = append(unjudged, g.Talk(b, agent))
		judged[i].Prompt(b)
		unjudged[i].Prompt(b)
	}
	calls := 0
	round := func(runs []*livegateway.Puppet) time.Duration {
		calls++
		began := time.Now()
		var all sync.WaitGroup
		for _, run := range runs {
			all.Go(func() {
				result := run.Do(b, "exec", livegateway.Object{"command": fmt.Sprint("echo call ", calls)})
				if !strings.Contains(result, "call ") || strings.Contains(result, "remit") {
					b.Error(result)
				}
			})
		}
		all.Wait()
		return time.Since(began)
	}
	for atOnce, rounds := range map[int]int{1: 31, workers: 4} {
		var with, without []time.Duration
		for range rounds {
			with, without = append(with, round(judged[:atOnce])), append(without, round(unjudged[:atOnce]))
		}
		ratio(fmt.Sprintf("a judged tool call / an unjudged one, %d at once", atOnce), middle(with[1:]),
			middle(without[1:]), "at most", 1.1)
	}
	for _, run := range append(judged, unjudged...) {
		run.End(b)
	}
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
			fmt.Printf("peak memory after %d calls of %s each: %s\n",
				i, time.Since(began)/time.Duration(i), regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status)[1])
		}
	}
	if err := cmp.Or(in.Close(), child.Wait()); err != nil {
		b.Fatal(err)
	}
}
