package gatekeeper

import (
	"flag"
	"os"
	"path"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and wins.
	_, _ = flag.Set("rapid.seed", "20260906"), flag.Set("rapid.checks", "150")
	os.Exit(m.Run())
}

// It shows what an operator's rule sees, and fails on one board.
const ownRule = `package custom.gate.mine
import data.remit.gate
deny contains json.marshal([gate.authority, gate.target, gate.confined, input]) if "shown" in input.card.labels
deny contains "failed" if { input.card.board == "broken"; 1 / (input.version - 1) > 0 }
`

func TestPartsComeToTheWholeDecision(t *testing.T) {
	var fixture struct {
		Sound input.Gate `json:"sound"`
	}
	text, err := os.ReadFile(regoFolder + "/fixture/data.json")
	if err != nil || json.Unmarshal(text, &fixture) != nil {
		t.Fatal("no sound card", err)
	}
	evaluators := []*policy.Evaluator{policy.New(), policy.New(policy.Source{Name: "mine.rego", Content: []byte(ownRule)})}
	if problem := evaluators[1].Problem(); problem != "" {
		t.Fatal(problem)
	}
	seen := map[string]bool{}
	rapid.Check(t, func(rt *rapid.T) {
		rules := rapid.SampledFrom(evaluators).Draw(rt, "rules")
		in := fixture.Sound
		// Each card differs from the last in a little, so a remembered answer is often at hand, and often wrong.
		for range 3 {
			for range rapid.IntRange(1, 4).Draw(rt, "changes") {
				rapid.SampledFrom(changes(rt, &in)).Draw(rt, "change")()
			}
			whole, err := rules.Decide(t.Context(), in)
			if err != nil {
				rt.Fatal(err)
			}
			if got, want := asJSON(rt, inParts(rt, rules, in)), asJSON(rt, whole); got != want {
				rt.Fatalf("in parts %s\n   whole %s", got, want)
			}
			for _, stage := range whole.Stages {
				seen[stage] = true
			}
			seen["allow"] = seen["allow"] || whole.Allow
		}
	})
	for _, want := range []string{"allow", "dispatch", "confinement", "container", "grants", "approval", "kernel"} {
		if !seen[want] && !t.Failed() {
			t.Errorf("no card came to %s", want)
		}
	}
}

func inParts(t *rapid.T, rules *policy.Evaluator, in input.Gate) policy.Decision {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	p, err := newPanel(in, rules)
	must(err)
	caller, err := aboutCaller.Ask(t.Context(), callerFacts{in.Caller})
	must(err)
	h, err := p.begin(t.Context(), in)
	must(err)
	decision, err := h.finish(t.Context(), caller)
	must(err)
	return decision
}

func asJSON(t *rapid.T, decision policy.Decision) string {
	text, err := json.Marshal(decision, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// changes lists ways to change the facts. None writes into a slice that is there.
func changes(t *rapid.T, in *input.Gate) []func() {
	paths := rapid.Custom(func(t *rapid.T) string {
		return path.Join("/ws", path.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b", ".."}), 0, 2).
			Draw(t, "segments")...))
	})
	folder := func() string { return paths.Draw(t, "folder") }
	folders := func() []string { return rapid.SliceOfN(paths, 0, 4).Draw(t, "folders") }
	oneOf := func(field *string, values ...string) func() {
		return func() { *field = rapid.SampledFrom(values).Draw(t, "value") }
	}
	flip := func(field *bool) func() { return func() { *field = !*field } }
	return []func(){
		func() { in.Card.Authority.Roots = folders() },
		func() { in.Caller.Workspaces = folders() },
		func() { in.Card.Authority.Roots, in.Caller.Workspaces = folders(), folders() },
		func() { in.Card.Workspace.Path = folder() },
		func() { in.Agent.Workspace = folder() },
		func() { in.Git.Root = folder() },
		func() { in.Card.Labels = []string{"shown"} },
		func() { in.Host.Protected = []input.ProtectedPath{{Path: folder(), What: "a file"}} },
		func() {
			protected := folder()
			in.Exposure = input.Exposure{Selected: true, Protected: []input.ProtectedPath{{Path: protected, What: "a home"}}}
			in.Host.Except = []input.Exception{{Path: folder(), Folder: folder()}, {Path: protected, Folder: folder()}}
		},
		func() {
			in.Sandbox.Binds = []input.Bind{{Spec: "x", Source: folder(), Resolved: "/etc", Writable: true}}
		},
		func() { in.Container.Neighbors = []input.Neighbor{{Name: "sbx-1"}, {Name: "other", Path: folder()}} },
		func() { in.Container.Settings = []input.ContainerSetting{{Name: "user", Live: "root"}} },
		func() {
			in.Grants = input.CardGrants{Asked: true, Folder: folder(), FolderWord: "f", CardWord: folder()}
			in.Grants.Agent.Workspace.Path, in.Grants.Shared.Never = folder(), folders()
			in.Grants.Agent.Grants = input.AgentGrants{Listed: true, Read: []input.AuditPlace{{Path: folder()}}}
		},
		func() {
			in.Caller.Kind, in.Card.Authority.Kind = "operator.admin", "unrestricted"
			in.Grants.Asked, in.Grants.Agent.Grants.RequireApproval = true, true
		},
		oneOf(&in.Card.Approval.State, "none", "valid", "expired"),
		func() { in.Tools.Layers = nil },
		func() { in.Runtimes, in.CodeMode.Models = []input.Runtime{{ID: "acp"}}, []string{"a/b"} },
		func() { in.Agent.HookKeys, in.Config.Ambient = []string{"k"}, []string{"HOME"} },
		func() { in.Dispatch = input.Dispatch{Asked: true, Model: "p/m", SettledStatus: "done"} },
		oneOf(&in.Caller.Kind, "operator.admin", "operator.read", "agent", "unknown"),
		oneOf(&in.Card.Authority.Kind, "none", "restricted", "unrestricted"),
		func() { in.Caller.Kind, in.Card.Authority.Kind = "operator.admin", "unrestricted" },
		oneOf(&in.Card.Workspace.Kind, "none", "scratch", "dir", "worktree"),
		oneOf(&in.Card.Workspace.BoardDefault, "", "/ws"),
		oneOf(&in.Card.Board, "default", "broken"),
		oneOf(&in.Card.Problem, "", "torn"),
		oneOf(&in.Config.Problem, "", "one\ntwo"),
		oneOf(&in.Agent.ID, "", "a", "b"),
		oneOf(&in.Sandbox.Mode, "off", "all", "non-main"),
		oneOf(&in.Sandbox.Backend, "docker", "podman", "ssh"),
		func() { in.Sandbox.Backend, in.Grants.Kernel = input.OwnBackend, true },
		oneOf(&in.Card.ID, "c1", "scratch", "a b"),
		oneOf(&in.Sandbox.Scope, "session", "agent"),
		oneOf(&in.Sandbox.ExecHost, "auto", "gateway"),
		oneOf(&in.Session.SandboxMode, "", "off"),
		oneOf(&in.Session.ExecHost, "", "sandbox", "node"),
		oneOf(&in.Engine.State, "answered", "failed"),
		oneOf(&in.Container.State, "absent", "running", "stopped"),
		oneOf(&in.Container.Hash, "h1", "old"),
		oneOf(&in.Container.Name, "sbx-1", "other"),
		flip(&in.Starting), flip(&in.Card.Authority.Writable), flip(&in.Card.Workspace.Absolute), flip(&in.Agent.Listed),
		flip(&in.Engine.ImagePresent), flip(&in.Engine.NoPodman), flip(&in.Container.ImageRebuilt),
		flip(&in.Agent.WorkspaceLinked),
	}
}
