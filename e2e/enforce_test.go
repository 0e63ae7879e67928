//go:build e2e

package e2e

import (
	"cmp"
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

// The steps share one Gateway and build on each other. The same two unsound cards are
// dispatched again and again, so only the plugin differs between a run and a refusal.
func TestPluginKeepsRefusedCardsFromTheModel(t *testing.T) {
	t.Parallel()
	const mappedInside = "/srv/mapped"
	mappedOutside := testenv.Root(t)
	g := enforced{livegateway.New(t, livegateway.Options{Mounts: map[string]string{mappedOutside: mappedInside}})}
	borrowObjects(t, g.AddAgent(t, "borrower"))
	g.Set(t, "agents.entries.borrower.sandbox.docker.setupCommand", "touch /workspace/set-up")
	setUp := filepath.Join(g.Workspace("borrower"), "set-up")
	g.Set(t, "agents.entries.loose", livegateway.Object{"workspace": g.AddAgent(t, "loose")})
	g.AddAgent(t, "mapped")
	g.Set(t, "agents.entries.mapped.workspace", mappedInside)
	g.Start(t)
	tampered := g.CreateCard(t, gateway.Write, livegateway.Worker, livegateway.Object{"status": "todo"})
	borrowing := g.CreateCard(t, gateway.Write, "borrower", livegateway.Object{"status": "todo"})

	step := func(name string, run func(t *testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}
	step("OpenClaw alone reuses a tampered container", func(t *testing.T) {
		g.wantDone(t, tampered, g.asWrite)
		replacements := g.tamper(t)
		g.wantDone(t, tampered, g.asWrite)
		testenv.Docker(t, append([]string{"container", "inspect"}, replacements...)...)
	})
	t.Run("OpenClaw alone accepts Git metadata outside the workspace", func(t *testing.T) {
		g.wantDone(t, borrowing, g.asWrite)
	})

	step("install", func(t *testing.T) {
		g.Stop(t)
		g.remit(t, 0, nil, "plugin", "install", "--yes", "--path-map", mappedOutside+"="+mappedInside)
		g.wantStatus(t, 1, "configured, unverified")
		g.Start(t)
		g.wantStatus(t, 0, "in force", "early, before a container is made")
	})
	// A capital in the session key gives a card two containers, and the hook must find both.
	for _, agent := range []string{livegateway.Worker, "mapped", "Mapped"} {
		t.Run("a sound card of "+agent+" runs to done", func(t *testing.T) {
			id := g.CreateCard(t, gateway.Write, agent, nil)
			g.wantDone(t, id, g.asWrite)
			d := g.lastDecision(t, id)
			if !d.Allow || d.Caller != gateway.Write || d.Authority.Unrestricted || d.PolicyDigest == "" {
				t.Errorf("decision: %+v", d)
			}
		})
	}
	// The chat comes first, since a refusal that the record already has would prove nothing of it.
	for _, scope := range []string{"", gateway.Admin, gateway.Write} {
		name := cmp.Or(scope, "chat")
		t.Run(name+" dispatch of a tampered container", func(t *testing.T) {
			g.wantNotStarted(t, tampered, scope, "sandbox.drift", "ready")
		})
		t.Run(name+" dispatch with Git metadata outside", func(t *testing.T) {
			g.wantNotStarted(t, borrowing, scope, "git.external_metadata", "ready")
		})
	}
	t.Run("a refused card gets no container, and fills no record", func(t *testing.T) {
		check(t, os.Remove(setUp))
		id := g.CreateCard(t, gateway.Write, "borrower", nil)
		for range 3 {
			g.wantNotStarted(t, id, gateway.Write, "git.external_metadata", "ready")
		}
		if _, err := os.Stat(setUp); err == nil || len(g.decisions(t, "--card", id)) != 1 {
			t.Errorf("setupCommand's file: %v; decisions: %+v", err, g.decisions(t, "--card", id))
		}
	})
	t.Run("a refused card starves no other", func(t *testing.T) { g.wantPassedOver(t, tampered, 1) })

	// OpenClaw prepares nothing for an unrestricted card until its run begins.
	rule := filepath.Join(g.State, "remit", "policy", "forbidden.rego")
	check(t, os.MkdirAll(filepath.Dir(rule), 0o700))
	check(t, os.WriteFile(
		rule, []byte("package custom.gate.forbidden\ndeny contains \"no\" if input.card.title == \"Forbidden\""), 0o600,
	))
	forbidden := func(t *testing.T, agent string) string {
		return g.CreateCard(t, gateway.Admin, agent, livegateway.Object{"title": "Forbidden", "status": "todo"})
	}
	for _, agent := range []string{livegateway.Worker, "loose"} {
		t.Run("an unrestricted card of "+agent+" is blocked", func(t *testing.T) {
			before := len(g.Sandboxes(t))
			g.wantRefused(t, forbidden(t, agent), g.asAdmin, gateway.Admin, "custom.forbidden")
			if made := len(g.Sandboxes(t)) - before; made != 0 {
				t.Errorf("%d containers were made", made)
			}
		})
	}

	t.Run("without the binary no card runs, and other runs do", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		check(t, os.Remove(g.Binary))
		if outcome := g.Dispatch(t, gateway.Write); !strings.Contains(fmt.Sprint(outcome.StartFailures), "no verdict") {
			t.Errorf("the dispatch: %+v", outcome)
		}
		g.move(t, id, "todo")
		id = g.CreateCard(t, gateway.Admin, "loose", nil)
		if card, requests := g.run(t, id, g.asAdmin); card.Status != "blocked" || requests != 0 {
			t.Errorf("the card is %s after %d model requests, want blocked after none", card.Status, requests)
		}
		g.wantChatAnswered(t, "a question while remit is missing")
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": id}, nil) // it keeps its claim
	})
	t.Run("a run that names no card is left alone", func(t *testing.T) {
		before := len(g.decisions(t))
		g.wantChatAnswered(t, "a question about no card")
		if after := len(g.decisions(t)); after != before {
			t.Errorf("%d decisions were recorded", after-before)
		}
	})
	t.Run("observe mode records and blocks nothing", func(t *testing.T) {
		g.remit(t, 0, nil, "plugin", "install", "--yes", "--mode", "observe")
		g.awaitPlugin(t, "observe", true)
		g.wantStatus(t, 0, "observing only")
		g.wantDone(t, borrowing, g.asWrite)
		livegateway.Await(t, "the observed verdict", func() bool { return g.lastDecision(t, borrowing).Mode == "observe" })
		d := g.lastDecision(t, borrowing)
		if d.Allow || d.Blocked || !slices.Contains(d.Reasons, reason{"git.external_metadata"}) {
			t.Errorf("decision: %+v", d)
		}
	})
	t.Run("status notices that OpenClaw dropped the hook", func(t *testing.T) {
		// After two saves at once, OpenClaw may stop watching the file.
		g.Set(t, "plugins.entries.remit.config.mode", "enforce")
		g.awaitPlugin(t, "enforce", true)
		g.Set(t, "plugins.entries.remit.hooks", nil)
		g.awaitPlugin(t, "enforce", false)
		g.wantStatus(t, 1, "configured, unverified", "allowConversationAccess")
		// The hook on tool calls is left, so the run begins, and is refused at its first call.
		id := forbidden(t, "loose")
		card, requests := g.run(t, id, g.asAdmin)
		if d := g.lastDecision(t, id); requests == 0 || card.Status != "blocked" || d.Allow || d.RunID != card.RunID {
			t.Errorf("after %d model requests: %+v, %+v", requests, card, d)
		}
		g.wantNotStarted(t, borrowing, gateway.Write, "git.external_metadata", "ready") // after a reload too
	})
	t.Run("a plugin that is uninstalled refuses nothing", func(t *testing.T) {
		g.remit(t, 0, nil, "plugin", "uninstall", "--yes")
		livegateway.Await(t, "the plugin to go", func() bool { return !g.Dial(t, gateway.Read).Has("remit.status") })
		g.wantDone(t, borrowing, g.asWrite)
	})
}

// borrowObjects makes a checkout whose objects lie in a repository elsewhere.
func borrowObjects(t *testing.T, workspace string) {
	lender := testenv.Root(t)
	testenv.Git(t, lender, "init")
	testenv.Git(t, lender, "commit", "--allow-empty", "-m", "First")
	testenv.Git(t, lender, "clone", "--shared", lender, workspace)
}
