package gate_test

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/sandbox"
)

func TestDockerNeverAnswersForPodman(t *testing.T) {
	for host, want := range map[string]string{
		testenv.Engine(t): "is not Podman", "unix://$ROOT/none.sock": "podman system service",
	} {
		c := on(testenv.ContainerEngine{Host: host, Backend: "podman"}, sound(t))
		c.Env["DOCKER_HOST"] = testenv.Engine(t)
		if got := wantCodes(t, c.Build(t), "docker.unavailable").Reasons[0].Message; !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestReleaseWithoutPodman(t *testing.T) {
	c := on(testenv.ContainerEngine{Host: "unix://$ROOT/none.sock", Backend: "podman"}, sound(t))
	c.Config = `{agents: {list: [{id: "a", workspace: "$ROOT/ws/a", sandbox: {mode: "all", backend: "podman"}}]}}`
	b := c.Build(t)
	nameRelease(t, b, "2026.7.2-beta.2")
	if got := codes(decide(t, b).Reasons); !slices.Contains(got, "sandbox.backend") ||
		slices.Contains(got, "docker.unavailable") {
		t.Errorf("got %v", got)
	}
}

func TestSharedContainerNamesItsAgents(t *testing.T) {
	c, prefix := sound(t), "remit-test-"+rand.Text()
	shared := `{sandbox: {mode: "all", scope: "shared"}}`
	c.Config = `{agents: {ownership: "explicit", defaults: {sandbox: {docker: {containerPrefix: "` + prefix + `"}}},
		entries: {a: {workspace: "$ROOT/ws/a", sandbox: {mode: "all"}}, b: ` + shared + `, c: ` + shared +
		`, off: {sandbox: {scope: "shared"}}}}}`
	b := c.Build(t)
	id := testenv.Docker(t, "run", "--detach", "--network=none", "--name="+prefix+"shared", "--volume="+b.Path("ws")+":/x",
		"--label=openclaw.sandbox=1", "--label=openclaw.sessionKey=shared", "openclaw-sandbox:bookworm-slim", "sleep",
		"infinity")
	t.Cleanup(func() { testenv.Docker(t, "rm", "--force", id) })
	var said []string
	for _, warning := range decide(t, b).Warnings {
		said = append(said, warning.Message)
	}
	if !strings.Contains(strings.Join(said, "\n"), "shared by b, c, can write") {
		t.Errorf("warnings: %q", said)
	}
	list, err := sandbox.List(t.Context(), sandbox.Options{Environ: b.Environ(testenv.Engine(t))})
	if !slices.Equal(list.SharedBy[id], []string{"b", "c"}) {
		t.Errorf("listed %+v, %v", list, err)
	}
}

func TestUnknownReleaseStillComparesSettings(t *testing.T) {
	b := sound(t).Build(t)
	nameRelease(t, b, "2027.1.1")
	createContainer(t, b, change{
		Drop: []string{"epoch", "root"}, Add: []string{"--label=openclaw.createArgsEpoch=2027-01-01-new"},
	})
	wantCodes(t, b, "sandbox.drift")
}

func TestPinnedSkillsChangeTheContainer(t *testing.T) {
	b := sound(t).Build(t)
	key := "agent:a:subagent:workboard-default-" + b.Card.ID
	const selections = `[{"skillId":"s<1>","name":"é"}]`
	b.Exec(t, "agents/a/agent/openclaw-agent.sqlite", "CREATE TABLE session_nodes (session_key, entry_json)")
	b.Exec(t, "agents/a/agent/openclaw-agent.sqlite", "INSERT INTO session_nodes VALUES (?, ?)", key,
		`{"skillLibrarySelections": `+selections+`}`)
	name, _ := createContainer(t, b, change{Drop: []string{"root"}})
	wantCodes(t, b, "sandbox.drift")

	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	scope := "agent:a:required-session:" + hash(key + ":skills:" + hash(selections))[:32] + ":workspace:" +
		hash(b.Path("ws/a"))[:32]
	if want := "openclaw-sbx-workspace-" + hash(scope)[:32]; name != want {
		t.Errorf("the container is %s, want %s", name, want)
	}
}

func TestUnknownReleaseFindsAContainerOfTheOlderNaming(t *testing.T) {
	b := sound(t).Build(t)
	key := "agent:a:subagent:workboard-default-" + b.Card.ID
	name := fmt.Sprintf("openclaw-sbx-%s-%.4x", strings.ReplaceAll(key, ":", "-")[:32], sha256.Sum256([]byte(key)))
	id := testenv.Docker(t, "create", "--name="+name, "--label=openclaw.sessionKey="+key,
		"--label=openclaw.createArgsEpoch=novel", "openclaw-sandbox:bookworm-slim", "true")
	t.Cleanup(func() { testenv.Docker(t, "rm", id) })
	wantCodes(t, b)
	nameRelease(t, b, "2027.1.1")
	wantCodes(t, b, "sandbox.drift")
}
