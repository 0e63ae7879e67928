//go:build unix

package facts_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/policy"
)

// site has the sandboxed agents a and b, with workspaces in ws/, and an engine that does not answer.
type site struct {
	*testing.T
	gatecase.Built
}

func newSite(t *testing.T, tree ...gatecase.Entry) site {
	c := gatecase.Load(t)[0]
	c.Tree = append(c.Tree, tree...)
	return site{t, c.Build(t)}
}

func (s site) open() *openclaw.Installation {
	inst, err := openclaw.Open(
		s.Context(), statedir.Location{Environ: s.Environ("unix://" + s.Path("none.sock")), WorkDir: s.Root}, "",
	)
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { inst.Close() })
	return inst
}

func (s site) judge(caller facts.Caller) *gatekeeper.Judge {
	inst := s.open()
	j, err := gatekeeper.New(inst, gatekeeper.Options{Caller: caller})
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(j.Close)
	return j
}

// card is one of agent a, restricted to its folder.
func (s site) card(folder string) board.WorkOrder {
	return board.WorkOrder{
		ID: "c", AgentID: "a", Board: "default", Workspace: &board.Workspace{Kind: "dir", Path: s.Path(folder)},
		Access: &policy.Authority{Roots: []string{s.Path(folder)}, Writable: true},
	}
}

func (s site) gather(j *gatekeeper.Judge, card board.WorkOrder) input.Gate {
	s.Helper()
	verdict, err := j.Card(s.Context(), card)
	if err != nil {
		s.Fatal(err)
	}
	return verdict.Input
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: %+v, want %+v", what, got, want)
	}
}

var admin = facts.Caller{Kind: "operator.admin"}

func TestParseCaller(t *testing.T) {
	for text, want := range map[string]string{
		"operator.read": "operator.read", "unknown": "unknown", "agent:Main": "agent:main",
		"": "", "agent:": "", "agent": "", "operator.root": "", "Operator.Admin": "",
	} {
		if caller, err := facts.ParseCaller(text); caller.String() != want || (err == nil) != (want != "") {
			t.Errorf("%q: %q, %v; want %q", text, caller, err, want)
		}
	}
}

func TestACallerHasOnlyTheWorkspacesThatTheConfigGivesIt(t *testing.T) {
	s := newSite(t)
	for caller, want := range map[facts.Caller][]string{
		admin:                            {s.Path("ws/a"), s.Path("ws/b")},
		{Kind: "agent", Agent: "b"}:      {s.Path("ws/b")},
		{Kind: "agent", Agent: "nosuch"}: nil,
	} {
		equal(t, caller.String(), s.gather(s.judge(caller), s.card("ws/a")).Caller.Workspaces, want)
	}
}

func TestPathsAreWhereTheyLead(t *testing.T) {
	s := newSite(t, gatecase.Entry{Symlink: "ws/a/out", To: "$ROOT/ws/b"})
	j := s.judge(admin)
	for folder, want := range map[string]string{"ws/a/new": "ws/a/new", "ws/a/out/new": "ws/b/new"} {
		card := s.gather(j, s.card(folder)).Card
		equal(t, folder, card.Workspace, input.Workspace{
			Kind: "dir", Source: s.Path(folder), Absolute: true, Path: s.Path(want),
		})
		equal(t, folder, card.Authority, input.StoredAuthority{
			Kind: "restricted", Roots: []string{s.Path(want)}, Writable: true,
		})
	}
	equal(t, "no stored authority", s.gather(j, board.WorkOrder{ID: "c", AgentID: "a"}).Card.Authority,
		input.StoredAuthority{Kind: "none"})
}

func TestGitAndTheEngineAreAskedOnlyAboutAConfinedCard(t *testing.T) {
	s := newSite(t, gatecase.Entry{Git: "ws"})
	j, card := s.judge(admin), s.card("ws/a")
	in := s.gather(j, card)
	equal(t, "the checkout", in.Git.Root, s.Path("ws"))
	equal(t, "an engine that is not there", in.Engine.State, "failed")

	card.Access = &policy.Authority{Unrestricted: true}
	in = s.gather(j, card)
	equal(t, "Git was inspected", in.Git.Inspected, false)
	equal(t, "the engine", in.Engine.State, "unasked")
}

func TestAHardLinkToAProtectedFileIsExposureAndACopyIsNot(t *testing.T) {
	s := newSite(t, gatecase.Entry{File: "ws/a/openclaw.json", Text: "{}"})
	equal(t, "with a copy", len(s.gather(s.judge(admin), s.card("ws/a")).Exposure.Protected), 0)
	s.Add(t, gatecase.Entry{Hardlink: "ws/a/notes", To: s.Path("state/openclaw.json")})
	found := s.gather(s.judge(admin), s.card("ws/a")).Exposure.Protected
	if !slices.ContainsFunc(found, func(p input.ProtectedPath) bool { return p.Path == s.Path("ws/a/notes") }) {
		t.Errorf("with a hard link: %+v", found)
	}
}

func TestABrokenConfigIsAFactAndDenies(t *testing.T) {
	s := newSite(t)
	equal(t, "a sound config's problem", s.gather(s.judge(admin), s.card("ws/a")).Config.Problem, "")
	s.Add(t, gatecase.Entry{File: "state/openclaw.json", Text: "{token: 'SECRET"})
	verdict, err := s.judge(admin).Card(t.Context(), s.card("ws/a"))
	if problem := verdict.Input.Config.Problem; err != nil || verdict.Decision.Allow || problem == "" ||
		strings.Contains(problem, "SECRET") {
		t.Errorf("%+v with the problem %q, %v", verdict.Decision, problem, err)
	}
}

func TestAPathMapMustNameFoldersThatAreHere(t *testing.T) {
	s := newSite(t)
	for folder, sound := range map[string]bool{"ws": true, "gone": false} {
		if _, err := s.open().PathMap([]string{"/srv/engine=" + s.Path(folder)}); (err == nil) != sound {
			t.Errorf("%s: %v", folder, err)
		}
	}
}

func TestCardsInManyFoldersEachGetTheirOwnFacts(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	s := newSite(t)
	cards, want, got := make([]board.WorkOrder, 120), make([]string, 120), make([]string, 120)
	for i := range cards {
		cards[i] = s.card(fmt.Sprint("ws/a/", i))
		want[i] = cards[i].Workspace.Path
	}
	err := s.judge(admin).Cards(t.Context(), cards, func(i int, verdict gatekeeper.Verdict, err error) error {
		got[i] += verdict.Input.Card.Workspace.Path
		return err
	})
	equal(t, "the error", err, nil)
	equal(t, "the folders", got, want)
}
