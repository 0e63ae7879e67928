//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// dispatchAnswer holds what these tests read from any of the dispatch commands.
type dispatchAnswer struct {
	Outcomes  []struct{ CardID, Outcome, RunID string }
	Decisions []struct{ CardID, Source string }
	Reasons   []struct{ Code string }
	RunID     string
	Aborted   bool
	Card      struct{ ID, Title, Notes, Status, SessionKey string }
}

func testDispatch(t *testing.T, g *livegateway.Gateway) {
	remit := func(t *testing.T, exit int, args ...string) (answer dispatchAnswer) {
		t.Helper()
		result := g.Remit(t, append(args, "--json")...)
		if result.Exit != exit || strings.Contains(result.Stdout+result.Stderr, g.Token) {
			t.Fatalf("remit %q: exit %d, want %d and no token\n%s%s", args, result.Exit, exit, result.Stdout, result.Stderr)
		}
		check(t, json.Unmarshal([]byte(result.Stdout), &answer))
		return answer
	}
	whole := func(t *testing.T, id string) (card livegateway.Object) {
		g.Call(t, gateway.Read, "workboard.cards.runs", livegateway.Object{"id": id}, &card)
		return card
	}

	var finished string
	t.Run("a restricted card gets done, and a refused one is untouched and recorded", func(t *testing.T) {
		finished = g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		refused := g.CreateCard(t, gateway.Write, "loose", nil)
		before := whole(t, refused)
		outcomes := remit(t, 1, "workboard", "dispatch", "--timeout", "120000").Outcomes
		if len(outcomes) != 2 || outcomes[0].Outcome != "started" || outcomes[1].Outcome != "refused" {
			t.Fatalf("outcomes: %+v", outcomes)
		}
		if card := g.AwaitCard(t, finished); card.Status != "done" {
			t.Errorf("the allowed card: %+v", card)
		}
		g.AwaitRun(t, outcomes[0].RunID)
		if after := whole(t, refused); !reflect.DeepEqual(before, after) || g.Model.Requests(refused) > 0 {
			t.Errorf("the refused card went from %v to %v", before, after)
		}
		got := remit(t, 0, "decisions").Decisions
		if len(got) != 1 || got[0].CardID != refused || got[0].Source != "dispatch" {
			t.Errorf("decisions: %+v", got)
		}
	})

	t.Run("only an admin chooses the model, and stop ends the run", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		got := remit(t, 1, "workboard", "start", id, "--model", "mock/m")
		if got.Card.Status != "ready" || got.Reasons[0].Code != "dispatch.model" {
			t.Errorf("as operator.write: %+v", got)
		}
		defer g.Model.Hang(id)()
		remit(t, 0, "workboard", "start", id[:8], "--model", "mock/m", "--admin", "--timeout", "120000")
		livegateway.Await(t, "the worker's request", func() bool { return g.Model.Requests(id) > 0 })
		if got := remit(t, 0, "workboard", "stop", id); !got.Aborted {
			t.Errorf("stop: %+v", got)
		}
		livegateway.Await(t, "the aborted request", func() bool { return g.Model.Aborted(id) > 0 })
		if card := g.Card(t, id); card.Status != "blocked" || card.Metadata.Claim != nil {
			t.Errorf("the stopped card: %+v", card)
		}
	})

	t.Run("open links a session and starts nothing", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, livegateway.Object{"status": "todo"})
		card := remit(t, 0, "workboard", "open", id, "--url", fmt.Sprint("ws://127.0.0.1:", g.Port), "--token", g.Token).Card
		var described struct{ Session struct{ Label string } }
		g.Call(t, gateway.Read, "sessions.describe", livegateway.Object{"key": card.SessionKey}, &described)
		if card.Status != "todo" || !strings.Contains(described.Session.Label, id[:8]) || g.Model.Requests(id) > 0 {
			t.Errorf("card %+v, session %+v", card, described)
		}
	})

	t.Run("capture makes one card of a session", func(t *testing.T) {
		g.AwaitRun(t, g.Chat(t, gateway.Write, "loose", "Count the lighthouses"))
		card := remit(t, 0, "workboard", "capture", "agent:loose:main").Card
		if card.SessionKey != "agent:loose:main" || !strings.Contains(card.Notes, "Count the lighthouses") ||
			!strings.Contains(card.Notes, "Last answered") {
			t.Errorf("captured: %+v", card)
		}
		if again := remit(t, 0, "workboard", "capture", "agent:loose:main").Card; again.ID != card.ID {
			t.Errorf("a second card: %+v", again)
		}
		remit(t, 1, "workboard", "capture", "agent:loose:absent")
	})

	t.Run("sync agrees with the Gateway", func(t *testing.T) {
		remit(t, 0, "workboard", "sync")
		if card := g.Card(t, finished); card.Status != "done" {
			t.Errorf("the finished card: %+v", card)
		}
	})

	t.Run("a run that OpenClaw fails shows its error", func(t *testing.T) {
		id := failRun(t, g)
		g.CreateCard(t, gateway.Write, livegateway.Worker, nil) // waits, since the failed card keeps its claim
		for _, args := range [][]string{{"runs", id}, {"runs", id, "--json"}, {"show", id}, {"dispatch", "--dry-run"}} {
			result := g.Remit(t, append([]string{"workboard"}, args...)...)
			if out := result.Stdout + result.Stderr; !strings.Contains(out, cwdError) {
				t.Errorf("remit workboard %q does not give the error:\n%s", args, out)
			}
		}
	})
}

const cwdError = "cwd override is not supported"

// failRun starts an unrestricted card of the sandboxed agent in another folder, and waits for its end.
func failRun(t *testing.T, g *livegateway.Gateway) (id string) {
	t.Helper()
	elsewhere := livegateway.Object{"kind": "dir", "path": g.Workspace("loose")}
	id = g.CreateCard(t, gateway.Admin, livegateway.Worker, livegateway.Object{"workspace": elsewhere})
	enforced{g}.remit(t, 0, nil, "workboard", "start", id, "--admin", "--timeout", "120000")
	if card := g.AwaitCard(t, id); card.Status != "blocked" {
		t.Fatalf("the run did not fail: %+v", card)
	}
	return id
}
