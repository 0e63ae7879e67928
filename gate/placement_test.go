package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv"
)

func codesWith(t *testing.T, o gate.Options, card string) []string {
	t.Helper()
	report, err := gate.Check(t.Context(), o, card)
	if err != nil {
		t.Fatal(err)
	}
	return codes(slices.Concat(report.Decisions[0].Reasons, report.Decisions[0].Warnings))
}

func TestPathMapGivesTheEnginesPaths(t *testing.T) {
	b := sound(t).Build(t)
	b.Add(t, tree{{Dir: "host/ws/a"}}...)
	o := options(b, testenv.Engine(t))
	o.PathMap = []string{b.Path("host") + "=" + b.Root}
	createContainer(t, b, change{PathMap: o.PathMap})
	if got := codesWith(t, o, b.Card.ID); got != nil {
		t.Errorf("with the map: %v", got)
	}
	wantCodes(t, b, "sandbox.stale")

	o.PathMap = []string{b.Root + "=" + b.Path("unseen")}
	if _, err := gate.Check(t.Context(), o); err == nil ||
		!strings.Contains(err.Error(), "run remit where the Gateway runs") {
		t.Errorf("a map for another place: %v", err)
	}
}

func TestWorkspaceThroughASymlinkedParentIsTheSameFolder(t *testing.T) {
	c := sound(t)
	c.Tree = append(c.Tree, tree{{Symlink: "link", To: "ws"}}...)
	c.Config = strings.Replace(c.Config, "$ROOT/ws/a", "$ROOT/link/a", 1)
	b := c.Build(t)
	createContainer(t, b, change{})
	wantCodes(t, b)
}

func TestContainerUnderTheStoredSessionKeyIsJudgedToo(t *testing.T) {
	c := sound(t)
	c.Card.AgentID = "A"
	b := c.Build(t)
	createContainer(t, b, change{Drop: []string{"root"}})
	wantCodes(t, b, "sandbox.drift")
}

func TestStartingWorkerMustHaveItsContainer(t *testing.T) {
	b := sound(t).Build(t)
	o := options(b, testenv.Engine(t))
	o.Starting = true
	if got := codesWith(t, o, b.Card.ID); !slices.Equal(got, []string{"sandbox.missing"}) {
		t.Errorf("with no container: %v", got)
	}
	createContainer(t, b, change{})
	if got := codesWith(t, o, b.Card.ID); got != nil {
		t.Errorf("with its container: %v", got)
	}
}

func TestOwnSurroundingsWarn(t *testing.T) {
	for _, workspace := range []string{"ws/a", "${PROJECTS}/a"} {
		c := sound(t)
		c.Config, c.Env = strings.Replace(c.Config, "$ROOT/ws/a", workspace, 1), map[string]string{"PROJECTS": "$ROOT/ws"}
		if got := codes(wantCodes(t, c.Build(t)).Warnings); !slices.Equal(got, []string{"config.ambient"}) {
			t.Errorf("%s: %v", workspace, got)
		}
	}
}
