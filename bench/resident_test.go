//go:build e2e && linux

package bench

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/hook"
	"github.com/remit/remit/internal/testenv"
)

type object = map[string]any

// BenchmarkResident shows what following a call adds to judging it. It needs no Gateway, and serves the plugin's
// requests in its own process, so that -cpuprofile sees that work.
func BenchmarkResident(b *testing.B) {
	for _, grants := range []int{1, 200} {
		b.Run(fmt.Sprint(grants, " grants"), func(b *testing.B) {
			agent := newGrantedAgent(b, grants, 1000)
			result := testenv.Run(b, agent.command(testenv.Binary(b), "confine", "main", "--yes"))
			if result.Exit != 0 {
				b.Fatalf("%+v", result)
			}
			startResident(b, agent).compare(grants, filepath.Join(agent.root, "data", "0"))
		})
	}
}

// resident is the plugin's side of one turn of a confined agent.
type resident struct {
	b        *testing.B
	requests *json.Encoder
	replies  *bufio.Scanner
	asked    int
}

func startResident(b *testing.B, agent grantedAgent) *resident {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- hook.Serve(b.Context(), in, out, statedir.Location{Environ: agent.env, WorkDir: agent.root})
	}()
	b.Cleanup(func() {
		if err := cmp.Or(replies.Close(), requests.Close(), <-ended); err != nil {
			b.Error(err)
		}
	})
	return &resident{b: b, requests: json.NewEncoder(requests), replies: bufio.NewScanner(replies)}
}

type residentReply struct {
	ID              int
	Allow, Followed bool
	Problems        []string
}

func (r *resident) ask(what string, call object) (answer residentReply, took time.Duration) {
	r.asked++
	began := time.Now()
	err := r.requests.Encode(object{
		"version": 1, "id": r.asked, "gateway": "bench", "ask": what, "call": call,
		"run": object{"agentId": "main", "sessionKey": "agent:main:main", "runId": "turn"},
	})
	for err == nil && answer.ID != r.asked && len(answer.Problems) == 0 {
		r.replies.Scan() // at the end there is nothing to decode
		err = json.Unmarshal(r.replies.Bytes(), &answer)
	}
	if err != nil || len(answer.Problems) > 0 || what == "call" && !answer.Allow {
		r.b.Fatalf("%s %v: %v %s", what, call, err, r.replies.Text())
	}
	return answer, time.Since(began)
}

// residentCall is a tool call, and whether it makes a file.
type residentCall struct {
	name, tool string
	writes     bool
}

// time gives how long the call waits for its verdict, and how long remit takes over its end.
func (r *resident) time(c residentCall, folder string) (before, after time.Duration) {
	file := filepath.Join(folder, fmt.Sprint("file-", r.asked))
	call := object{"tool": c.tool, "callId": fmt.Sprint(r.asked)}
	if c.tool == "exec" {
		call["params"] = object{"command": "echo " + file}
	} else {
		call["paths"] = []string{file}
	}
	if c.tool == "write" {
		call["written"] = call["paths"]
	}
	answer, before := r.ask("call", call)
	if answer.Followed == (c.tool == "read") {
		r.b.Fatalf("%s is followed: %t", c.name, answer.Followed)
	}
	if c.writes {
		if err := os.WriteFile(file, []byte(strings.Repeat(file, 20)), 0o600); err != nil {
			r.b.Fatal(err)
		}
	}
	if answer.Followed {
		_, after = r.ask("called", object{"tool": c.tool, "callId": call["callId"]})
	}
	return before, after
}

func (r *resident) compare(grants int, folder string) {
	const rounds = 300
	calls := []residentCall{
		{"read", "read", false}, {"write", "write", true}, {"exec", "exec", false}, {"exec that writes", "exec", true},
	}
	r.ask("run", nil)
	before, after := make([][]time.Duration, len(calls)), make([][]time.Duration, len(calls))
	for range rounds {
		for i, call := range calls {
			verdict, end := r.time(call, folder)
			before[i], after[i] = append(before[i], verdict), append(after[i], end)
		}
	}
	for i, call := range calls {
		verdict, end := middle(before[i]), middle(after[i])
		fmt.Printf("%3d grants, %-18s %8s before + %-8s after = %5.2f times a read\n", grants, call.name+":",
			verdict.Round(time.Microsecond), end.Round(time.Microsecond), float64(verdict+end)/float64(middle(before[0])))
	}
}
