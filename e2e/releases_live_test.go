//go:build e2e && unix

package e2e

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// REMIT_TEST_RELEASES lists the releases to run. The newest is not among the default ones, because
// TestPluginKeepsRefusedCardsFromTheModel takes it through the same steps.
func TestPluginGatesEachRelease(t *testing.T) {
	t.Parallel()
	for version := range strings.FieldsSeq(cmp.Or(os.Getenv("REMIT_TEST_RELEASES"), "2026.7.2-beta.2")) {
		t.Run(version, func(t *testing.T) {
			g := enforced{livegateway.New(t, livegateway.Options{Release: version})}
			g.remit(t, 0, nil, "plugin", "install", "--yes")
			g.Start(t)
			g.wantStatus(t, 0, "in force", "early, before a container is made")

			id := g.CreateCard(t, gateway.Write, livegateway.Worker, livegateway.Object{"status": "todo"})
			// The second run meets the container that the first one left.
			for _, dispatch := range []func(*testing.T){g.asWrite, g.byRemit} {
				g.wantDone(t, id, dispatch)
				if d := g.lastDecision(t, id); !d.Allow || d.Caller != gateway.Write || d.Authority.Unrestricted {
					t.Errorf("decision: %+v", d)
				}
			}

			g.wantAWorkersCommandRecorded(t)
			g.wantStopped(t)

			g.tamper(t)
			switch rules := release.Known(version); {
			case !rules.WorkspaceAuthority: // it prepares nothing before the run
				g.wantRefused(t, id, g.asWrite, gateway.Write, "sandbox.drift")
			case rules.StopsAtRefusedCard:
				g.wantNotStarted(t, id, gateway.Write, "sandbox.drift", "blocked")
				g.wantNotStarted(t, id, "", "sandbox.drift", "blocked")
				g.wantPassedOver(t, id, 2)
			default:
				g.wantNotStarted(t, id, gateway.Write, "sandbox.drift", "ready")
				g.wantNotStarted(t, id, "", "sandbox.drift", "ready")
				g.wantPassedOver(t, id, 1)
			}
			g.move(t, id, "ready")
			out := g.remit(t, 1, nil, "workboard", "dispatch")
			if !strings.Contains(out, "sandbox.drift") || g.Card(t, id).Status != "ready" {
				t.Errorf("remit's own dispatch did not leave the card alone for its container:\n%s", out)
			}
			if version != latest {
				t.Run("upgrade", func(t *testing.T) { testARehearsalForetellsTheUpgrade(t, g) })
			}
		})
	}
}

// wantStopped has remit start a card of its own, and stop it while the model hangs.
func (g enforced) wantStopped(t *testing.T) {
	t.Helper()
	id := g.CreateCard(t, gateway.Write, livegateway.Worker, livegateway.Object{"boardId": "side-work"})
	defer g.Model.Hang(id)()
	g.remit(t, 0, nil, "workboard", "start", id, "--timeout", "120000")
	livegateway.Await(t, "the worker's request", func() bool { return g.Model.Requests(id) > 0 })
	g.remit(t, 0, nil, "workboard", "stop", id)
	livegateway.Await(t, "the aborted request", func() bool { return g.Model.Aborted(id) > 0 })
	if card := g.Card(t, id); card.Status != "blocked" || card.Metadata.Claim != nil {
		t.Errorf("the stopped card: %+v", card)
	}
}

func (g enforced) byRemit(t *testing.T) {
	t.Helper()
	if out := g.remit(t, 0, nil, "workboard", "dispatch", "--timeout", "120000"); !strings.Contains(out, "started=1") {
		t.Fatalf("remit did not start one worker:\n%s", out)
	}
}
