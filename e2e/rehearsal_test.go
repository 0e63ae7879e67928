//go:build e2e && unix

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// testARehearsalForetellsTheUpgrade wants an older release with the plugin, and leaves the newest in its place.
func testARehearsalForetellsTheUpgrade(t *testing.T, g enforced) {
	deleteCards(t, g.Gateway)
	testenv.Docker(t, append([]string{"rm", "--force"}, g.Sandboxes(t)...)...)
	id := g.CreateCard(t, gateway.Write, livegateway.Worker, object{"status": "todo"})
	g.wantDone(t, id, g.asWrite)
	g.Call(t, gateway.Write, "workboard.cards.move", object{"id": id, "status": "todo"}, nil)
	if d := g.lastDecision(t, id); !d.Allow {
		t.Errorf("decision: %+v", d)
	}
	g.Stop(t)
	old := map[string]string{}
	for _, name := range g.Sandboxes(t) {
		old[name] = testenv.Docker(t, "inspect", "--format={{.Id}}", name)
	}

	var foretold struct {
		Upgrade struct {
			From                           string
			RefusedConfig, StaleContainers []string
			Cards                          []struct{ After []string }
		}
	}
	decode(t, g.Remit(t, "doctor", "--target", latest, "--json").Stdout, &foretold)
	t.Logf("%+v", foretold)
	if len(old) == 0 || len(foretold.Upgrade.RefusedConfig) > 0 {
		t.Fatalf("containers %v, and %+v", old, foretold)
	}

	g.Release = latest
	// From a beta, the first run only sets up the journal that the second needs.
	if g.OpenClaw(t, "doctor", "--fix", "--non-interactive").Exit != 0 {
		if result := g.OpenClaw(t, "doctor", "--fix", "--non-interactive"); result.Exit != 0 {
			t.Fatalf("%+v", result)
		}
	}
	g.Start(t)
	var verdict struct {
		Decisions []struct{ Reasons []struct{ Code string } }
	}
	decode(t, g.Remit(t, "check", id, "--json").Stdout, &verdict)
	if denied := len(verdict.Decisions[0].Reasons) > 0; denied != (len(foretold.Upgrade.Cards) > 0) {
		t.Errorf("the verdict is %+v, after %+v", verdict, foretold)
	}

	// A stale container is one that the new release would not have made: without it, it makes another.
	hash := func(name string) string {
		return testenv.Docker(t, "ps", "--all", "--filter=name=^"+name+"$", `--format={{.Label "openclaw.configHash"}}`)
	}
	for name := range old {
		old[name] = hash(name)
		testenv.Docker(t, "rm", "--force", name)
	}
	g.wantDone(t, id, g.asWrite)
	for name, before := range old {
		if stale := hash(name) != before; stale != slices.Contains(foretold.Upgrade.StaleContainers, name) {
			t.Errorf("%s: stale is %t, after %+v", name, stale, foretold)
		}
	}
}

func TestAGatewayInAContainerIsToldItsPathMap(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, "{}")
	in.engine = testenv.Engine(t)
	in.remit(0, "check", "--agent", "main", "--apply", "--yes")
	if out := in.remit(0, "check", "--agent", "main"); strings.Contains(out, "path.unmapped") {
		t.Errorf("with no such Gateway: %s", out)
	}
	id := testenv.Docker(t, "run", "--detach", "--network=none", "--volume="+in.state+":/home/node/.openclaw",
		"openclaw-sandbox:bookworm-slim", "sleep", "600")
	defer testenv.Docker(t, "rm", "--force", strings.TrimSpace(id))
	out := in.remit(0, "check", "--agent", "main")
	if !strings.Contains(out, "cannot verify") || !strings.Contains(out, "--path-map "+in.state+"=/home/node/.openclaw") {
		t.Errorf("no map in: %s", out)
	}
}
