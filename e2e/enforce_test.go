//go:build e2e

package e2e

import (
	"os"
	"slices"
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
		g.wantStatus(t, 0, "in force")
	})
	// A capital in the session key gives a card two containers, and the hook must find both.
	for _, agent := range []string{livegateway.Worker, "mapped", "Mapped"} {
		t.Run("a sound card of "+agent+" runs to done", func(t *testing.T) {
			id := g.CreateCard(t, gateway.Write, agent, nil)
			g.wantDone(t, id, g.asWrite)
			if d := g.lastDecision(t, id); !d.Allow || d.Caller != gateway.Write || d.Authority.Unrestricted || d.PolicyDigest == "" {
				t.Errorf("decision: %+v", d)
			}
		})
	}
	for _, way := range []struct {
		name, caller string
		dispatch     func(*testing.T)
	}{
		{"write", gateway.Write, g.asWrite},
		{"admin", gateway.Admin, g.asAdmin},
		{"chat", gateway.Write, g.byChat},
	} {
		t.Run(way.name+" dispatch of a tampered container", func(t *testing.T) {
			g.wantRefused(t, tampered, way.dispatch, way.caller, "sandbox.drift")
		})
		t.Run(way.name+" dispatch with Git metadata outside", func(t *testing.T) {
			g.wantRefused(t, borrowing, way.dispatch, way.caller, "git.external_metadata")
		})
	}

	t.Run("without the binary no card runs, and other runs do", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		check(t, os.Remove(g.Binary))
		if card, requests := g.run(t, id, g.asWrite); card.Status != "blocked" || requests != 0 {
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
		if d := g.lastDecision(t, borrowing); d.Allow || d.Blocked || !slices.Contains(d.Reasons, reason{"git.external_metadata"}) {
			t.Errorf("decision: %+v", d)
		}
	})
	t.Run("status notices that OpenClaw dropped the hook", func(t *testing.T) {
		g.Set(t, "plugins.entries.remit.hooks", nil)
		g.Set(t, "plugins.entries.remit.config.mode", "enforce")
		g.awaitPlugin(t, "enforce", false)
		g.wantStatus(t, 1, "configured, unverified", "allowConversationAccess")
		// The hook on tool calls is left, so the run begins, and is refused at its first call.
		card, requests := g.run(t, borrowing, g.asWrite)
		if d := g.lastDecision(t, borrowing); requests == 0 || card.Status != "blocked" || d.Allow || d.RunID != card.RunID {
			t.Errorf("after %d model requests: %+v, %+v", requests, card, d)
		}
	})
}

// borrowObjects makes a checkout whose objects lie in a repository elsewhere.
func borrowObjects(t *testing.T, workspace string) {
	lender := testenv.Root(t)
	testenv.Git(t, lender, "init")
	testenv.Git(t, lender, "commit", "--allow-empty", "-m", "First")
	testenv.Git(t, lender, "clone", "--shared", lender, workspace)
}
