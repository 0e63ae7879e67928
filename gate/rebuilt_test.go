package gate_test

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func TestARunKeepsTheImageThatItBeganWith(t *testing.T) { testenv.OnEachEngine(t, rebuildDuringARun) }

func rebuildDuringARun(t *testing.T, engine testenv.ContainerEngine) {
	image := "remit-test-" + strings.ToLower(rand.Text()) + ":1"
	build := func(changes ...string) {
		base := engine.Run(t, "create", "--network=none", "openclaw-sandbox:bookworm-slim", "true")
		defer engine.Run(t, "rm", "--force", base)
		engine.Run(t, slices.Concat([]string{"commit"}, changes, []string{base, image})...)
	}
	build("--change=ENV BUILD=1", "--change=VOLUME /cache")
	t.Cleanup(func() { engine.Run(t, "rmi", image) })
	c := sound(t)
	c.Config = strings.Replace(c.Config, `"mode":"all"`, `"mode":"all","docker":{"image":"`+image+`"}`, 1)
	b := on(engine, c).Build(t)
	name, _ := createContainer(t, b, change{})
	judge := func(admitted []string) gatekeeper.Verdict {
		t.Helper()
		inst, err := openclaw.Open(t.Context(), statedir.Location{Environ: b.Environ(testenv.Engine(t))}, "")
		if err != nil {
			t.Fatal(err)
		}
		defer inst.Close()
		judge, err := gatekeeper.New(inst, gatekeeper.Options{
			Caller: facts.Caller{Kind: "operator.write"}, Starting: true, Admitted: admitted,
		})
		if err != nil {
			t.Fatal(err)
		}
		defer judge.Close()
		card := judge.Look.Agents.ScratchCard("a")
		if _, err := judge.Card(t.Context(), card); err != nil {
			t.Fatal(err)
		}
		judge.Look.Rest() // one judge hears the cards of many runs, and lets go of the engine in between
		card.ID = b.Card.ID
		verdict, err := judge.Card(t.Context(), card)
		if err != nil {
			t.Fatal(err)
		}
		return verdict
	}
	began := judge(nil)
	if !began.Decision.Allow {
		t.Fatal(began.Decision.Reasons)
	}

	build("--change=ENV BUILD=2")
	if during := judge(began.Containers).Decision; !during.Allow {
		t.Errorf("the run is refused: %+v", during.Reasons)
	}
	next := wantCodes(t, b, "sandbox.drift").Reasons[0]
	program := map[string]string{"docker": `DOCKER_HOST=\S+ docker`, "podman": "podman"}[engine.Backend]
	removal := regexp.MustCompile("`" + program + " rm --force " + name + "`")
	if !strings.Contains(next.Message, "was rebuilt") || !removal.MatchString(next.Fix) {
		t.Errorf("the next start: %+v", next)
	}
	engine.Run(t, "update", "--pids-limit=500", name)
	if tampered := judge(began.Containers).Decision; !slices.Equal(codes(tampered.Reasons), []string{"sandbox.drift"}) {
		t.Errorf("a changed container: %+v", tampered.Reasons)
	}
}
