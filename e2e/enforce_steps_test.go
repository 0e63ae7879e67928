//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// enforced is a Gateway with what these tests do to it.
type enforced struct{ *livegateway.Gateway }

func (g enforced) asWrite(t *testing.T) { g.wantOneStart(t, gateway.Write) }
func (g enforced) asAdmin(t *testing.T) { g.wantOneStart(t, gateway.Admin) }

func (g enforced) wantOneStart(t *testing.T, scope string) {
	t.Helper()
	if outcome := g.Dispatch(t, scope); len(outcome.Started) != 1 {
		t.Fatalf("OpenClaw did not start one worker: %+v", outcome)
	}
}

// tamper swaps each sandbox for one with the same name, labels and mounts, a writable root and one
// more bind. It returns their ids.
func (g enforced) tamper(t *testing.T) (ids []string) {
	t.Helper()
	loot := filepath.Join(g.Root, "loot")
	check(t, os.Mkdir(loot, 0o755))
	const flags = `{{range $name, $value := .Config.Labels}}--label={{$name}}={{$value}}{{println}}{{end}}` +
		`{{range .Mounts}}--volume={{.Source}}:{{.Destination}}{{if not .RW}}:ro{{end}}{{println}}{{end}}{{.Config.Image}}`
	for _, name := range g.Sandboxes(t) {
		same := strings.Split(testenv.Docker(t, "inspect", "--format", flags, name), "\n")
		testenv.Docker(t, "rm", "--force", name)
		run := []string{"run", "--detach", "--name=" + name, "--network=none", "--volume=" + loot + ":/loot"}
		ids = append(ids, testenv.Docker(t, slices.Concat(run, same, []string{"sleep", "infinity"})...))
	}
	return ids
}

// run makes a card ready and dispatches it. Once the run has ended, it returns the card and the
// number of requests that the model got meanwhile.
func (g enforced) run(t *testing.T, id string, dispatch func(*testing.T)) (livegateway.Card, int) {
	t.Helper()
	g.move(t, id, "ready")
	before, earlierRun := g.Model.Requests(""), g.Card(t, id).RunID
	dispatch(t)
	var card livegateway.Card
	livegateway.Await(t, "the card's run", func() bool {
		card = g.Card(t, id)
		return card.RunID != "" && card.RunID != earlierRun
	})
	g.AwaitRun(t, card.RunID)
	return g.AwaitCard(t, id), g.Model.Requests("") - before
}

func (g enforced) wantDone(t *testing.T, id string, dispatch func(*testing.T)) {
	t.Helper()
	if card, requests := g.run(t, id, dispatch); card.Status != "done" || requests == 0 {
		t.Fatalf("after %d model requests the card is not done: %+v\n%s",
			requests, card, g.Remit(t, "decisions", "--json", "--limit=1").Stdout)
	}
}

func (g enforced) wantRefused(t *testing.T, id string, dispatch func(*testing.T), caller, code string) {
	t.Helper()
	card, requests := g.run(t, id, dispatch)
	if requests != 0 || card.Status != "blocked" || card.Metadata.Claim != nil {
		t.Errorf("%d model requests, status %s, claim %v; want none, blocked, none",
			requests, card.Status, card.Metadata.Claim)
	}
	d := g.lastDecision(t, id)
	if d.RunID != card.RunID || d.Allow || !d.Blocked || d.Caller != caller || !slices.Contains(d.Reasons, reason{code}) {
		t.Errorf("decision: %+v\nwant a refusal of run %s by %s for %s", d, card.RunID, caller, code)
	}
	if !slices.ContainsFunc(card.Metadata.Comments, func(c struct{ Body string }) bool {
		return strings.Contains(c.Body, d.ID) && strings.Contains(c.Body, code)
	}) {
		t.Errorf("no comment names %s and decision %s: %+v", code, d.ID, card.Metadata.Comments)
	}
}

// wantNotStarted has a ready card dispatched, by a chat if there is no scope. The dispatch itself must fail,
// make nothing, and leave the card with that status.
func (g enforced) wantNotStarted(t *testing.T, id, scope, code, status string) {
	t.Helper()
	g.move(t, id, "ready")
	requests, sandboxes, earlier := g.Model.Requests(id), g.Sandboxes(t), g.Card(t, id).RunID
	var failures string
	if scope != "" {
		failures = fmt.Sprint(g.Dispatch(t, scope).StartFailures)
	} else {
		g.AwaitRun(t, g.Chat(t, gateway.Write, livegateway.Worker, "/workboard dispatch"))
	}
	card, d := g.Card(t, id), g.lastDecision(t, id, "--caller", cmp.Or(scope, gateway.Write))
	if card.Status != status || card.Metadata.Claim != nil || card.RunID != earlier || g.Model.Requests(id) != requests {
		t.Errorf("after %d model requests: %+v, want it %s and unclaimed", g.Model.Requests(id)-requests, card, status)
	}
	if d.Source != "start" || !slices.Contains(d.Reasons, reason{code}) {
		t.Errorf("decision: %+v, want an early refusal for %s", d, code)
	}
	if scope != "" && (!strings.Contains(failures, code) || !strings.Contains(failures, d.ID)) {
		t.Errorf("the caller was told %s, want %s and decision %s", failures, code, d.ID)
	}
	if now := g.Sandboxes(t); scope != "" && len(now) != len(sandboxes) {
		t.Errorf("the containers were %q and are %q", sandboxes, now)
	}
	g.move(t, id, "todo")
}

// wantPassedOver puts a refused card ahead of a sound one of the same agent, which must still get its turn.
func (g enforced) wantPassedOver(t *testing.T, refused string, dispatches int) {
	t.Helper()
	g.Call(t, gateway.Write, "workboard.cards.update",
		livegateway.Object{"id": refused, "priority": "urgent", "status": "ready"}, nil)
	sound := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
	for range dispatches {
		g.Dispatch(t, gateway.Write)
	}
	card := g.AwaitCard(t, sound)
	g.AwaitRun(t, card.RunID)
	if card.Status != "done" {
		t.Errorf("the sound card: %+v", card)
	}
	g.move(t, refused, "todo")
}

func (g enforced) move(t *testing.T, id, status string) {
	t.Helper()
	g.Call(t, gateway.Write, "workboard.cards.move", livegateway.Object{"id": id, "status": status}, nil)
}

func (g enforced) wantChatAnswered(t *testing.T, message string) {
	t.Helper()
	status := g.AwaitRun(t, g.Chat(t, gateway.Write, livegateway.Worker, message))
	if status != "ok" || g.Model.Requests(message) == 0 {
		t.Errorf("the chat ended as %q after %d model requests", status, g.Model.Requests(message))
	}
}

// awaitPlugin waits for the Gateway to reload the plugin.
func (g enforced) awaitPlugin(t *testing.T, mode string, registered bool) {
	t.Helper()
	livegateway.Await(t, "the plugin to be reloaded", func() bool {
		client, err := gateway.Dial(t.Context(), g.Endpoint(), gateway.Read)
		if err != nil {
			return false
		}
		defer client.Close()
		var status struct {
			Mode       string
			Registered bool
		}
		return client.Call(t.Context(), "remit.status", nil, &status) == nil && status.Mode == mode &&
			status.Registered == registered
	})
}

func (g enforced) wantStatus(t *testing.T, exit int, texts ...string) {
	t.Helper()
	status := g.remit(t, exit, nil, "plugin", "status")
	for _, text := range texts {
		if !strings.Contains(status, text) {
			t.Errorf("the status does not say %q:\n%s", text, status)
		}
	}
}

// remit wants this exit code and returns stdout, which it also decodes into result unless that is nil.
func (g enforced) remit(t *testing.T, exit int, result any, args ...string) string {
	t.Helper()
	got := g.Remit(t, args...)
	if got.Exit != exit || strings.Contains(got.Stdout+got.Stderr, g.Token) {
		t.Fatalf("remit %q: exit %d, want %d and no token\n%s%s", args, got.Exit, exit, got.Stdout, got.Stderr)
	}
	if result != nil {
		check(t, json.Unmarshal([]byte(got.Stdout), result))
	}
	return got.Stdout
}

type reason struct{ Code string }

type decision struct {
	ID, RunID, Caller, Mode, Source, PolicyDigest string
	Allow, Blocked                                bool
	Authority                                     struct{ Unrestricted bool }
	Reasons                                       []reason
}

func (g enforced) decisions(t *testing.T, filter ...string) []decision {
	t.Helper()
	var listing struct{ Decisions []decision }
	g.remit(t, 0, &listing, append([]string{"decisions", "--json"}, filter...)...)
	return listing.Decisions
}

func (g enforced) lastDecision(t *testing.T, card string, filter ...string) decision {
	t.Helper()
	found := g.decisions(t, append(filter, "--card", card)...)
	if len(found) == 0 {
		t.Fatalf("no decision on card %s", card)
	}
	return found[0]
}
