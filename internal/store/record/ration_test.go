package record

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func TestNoFloodOfRefusalsKeepsAnotherOut(t *testing.T) {
	state, ration := statedir.State{Dir: t.TempDir()}, NewRation()
	refuse := func(agent, run, path string) string {
		id, err := ration.Append(t.Context(), state, Record{
			Agent: agent, SessionKey: "cron:" + run, RunID: run, Tool: "read", Paths: []string{path},
			Reasons: []Reason{{Code: "call.outside"}},
		})
		must(t, err)
		return id
	}
	wantRecords := func(want int) {
		t.Helper()
		if got := len(list(t, state, Filter{}).Decisions); got != want {
			t.Fatalf("there are %d records, want %d", got, want)
		}
	}
	if first, again := refuse("a", "0", "/x/key"), refuse("a", "0", "/x/key"); first != again {
		t.Error("one turn's refusal was recorded twice")
	}
	for turn := range 200 {
		if refuse("a", fmt.Sprint(turn), "/x/key") == "" {
			t.Fatal("a repeated refusal names no record")
		}
	}
	wantRecords(forOneRefusal.burst)
	for file := range 200 {
		refuse("a", "walk", fmt.Sprint("/x/", file))
	}
	wantRecords(forOneKind.burst)
	for file := range forOneAgent.burst {
		refuse("a", "walk", fmt.Sprintf("/y/%d/%d", file/50, file))
	}
	if refuse("a", "walk", "/z/key") == "" {
		t.Error("the files of some folders left no room for another folder")
	}
	for folder := range forOneAgent.burst {
		refuse("a", "walk", fmt.Sprintf("/z/%d/file", folder))
	}
	wantRecords(forOneAgent.burst)
	if refuse("b", "0", "/x/key") == "" {
		t.Error("one agent left no room for another")
	}
}

func TestSeveralProcessesAddToTheCounts(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	testenv.CopyDir(t, testenv.Testdata("released", "v1-calls", "state"), state.Dir)
	read := Calls{Count: Count{Allowed: 1}, ByTool: map[string]Count{"read": {Allowed: 1}}}
	var processes sync.WaitGroup
	for range 4 {
		processes.Go(func() {
			var counter Counter
			for range 5 {
				counter.Add("main", read)
				if err := counter.Save(t.Context(), state); err != nil {
					t.Error(err)
				}
			}
		})
	}
	processes.Wait()
	tallies, err := Tallies(state)
	if err != nil || len(tallies) != 1 || tallies[0].Calls.ByTool["read"] != (Count{Allowed: 22, Refused: 1}) {
		t.Errorf("%+v, %v", tallies, err)
	}

	must(t, os.WriteFile(state.Path(statedir.RemitDir, tallyFile), []byte("{"), 0o600))
	var counter Counter
	for agent := range maxTallies + 5 {
		counter.Add(fmt.Sprint(agent), read)
	}
	must(t, counter.Save(t.Context(), state))
	tallies, err = Tallies(state)
	if err != nil || len(tallies) != maxTallies {
		t.Errorf("after damage there are %d agents, %v", len(tallies), err)
	}
}
