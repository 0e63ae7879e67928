package enforce

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

const (
	confined   = `sandbox: {mode: "all", backend: "remit", workspaceAccess: "rw"}, tools: {codeMode: false}`
	readsDocs  = `{version: 1, agents: {a: {read: ["~/docs"]}}}`
	readsNoDoc = `{version: 1, agents: {a: {}}}`
	// waits says that it runs, and goes on until it is told to end.
	waits = "touch running; until [ -e stop ]; do sleep 0.05; done"
)

// newConfinedChat is the main session of the agent "a" on remit's back end, which may read ~/docs.
func newConfinedChat(t *testing.T) *plugin {
	p := newChat(t, readsDocs)
	p.confine()
	return p
}

func (p *plugin) confine() {
	p.configure(confined)
	p.write(p.inHome("docs/guide"), "a guide")
	p.write(p.inHome("b/notes"), "a secret")
}

func (p *plugin) sandboxed(provided ...input.Alias) Sandboxed {
	return Sandboxed{Agent: "a", SessionKey: p.session.Key, Work: p.folder(""), Provided: provided}
}

type outcome struct {
	exit   int
	output string
	err    error
}

func (p *plugin) launch(of Sandboxed, script string) <-chan outcome {
	return p.launchCommand(of, Command{Script: script, Dir: of.Work})
}

func (p *plugin) launchCommand(of Sandboxed, command Command) <-chan outcome {
	testenv.Bubblewrap(p.t)
	output, err := os.Create(filepath.Join(p.t.TempDir(), "output"))
	must(p.t, err)
	ended, enforcer := make(chan outcome, 1), p.configured()
	go func() {
		defer output.Close()
		exit, err := enforcer.Execute(p.t.Context(), of, command, nil, output, output)
		text, _ := os.ReadFile(output.Name())
		ended <- outcome{exit, string(text), err}
	}()
	return ended
}

func (p *plugin) succeeds(of Sandboxed, script string, want bool) {
	p.t.Helper()
	if got := <-p.launch(of, script); got.err != nil || (got.exit == 0) != want {
		p.t.Errorf("%s gave %+v", script, got)
	}
}

func (p *plugin) launchWaiting() <-chan outcome {
	ended := p.launch(p.sandboxed(), waits)
	p.eventually("the command runs", func() bool {
		_, err := os.Stat(p.folder("running"))
		return err == nil || len(ended) > 0
	})
	return ended
}

// wantEnd waits for a command to be ended for that reason. With none, it must go on until it is told to end.
func (p *plugin) wantEnd(ended <-chan outcome, reason string) {
	p.t.Helper()
	patience := 30 * time.Second
	if reason == "" {
		patience = 1500 * time.Millisecond
	}
	defer time.AfterFunc(patience, func() { _ = os.WriteFile(p.folder("stop"), nil, 0o600) }).Stop()
	if got := <-ended; got.err != nil || (got.exit == 0) != (reason == "") || !strings.Contains(got.output, reason) {
		p.t.Errorf("the command gave %+v, want an end for %q", got, reason)
	}
}

func TestACommandEndsWhenItsSessionLosesWhatItHas(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*plugin)
		reason string
	}{
		"a withdrawal":   {func(p *plugin) { p.grant(readsNoDoc) }, "docs"},
		"a wider grant":  {func(p *plugin) { p.grant(`{version: 1, agents: {a: {write: ["~/docs"]}}}`) }, ""},
		"the turn's end": {func(p *plugin) { p.begin(); p.end() }, ""},
		"another back end": {func(p *plugin) {
			config, _ := os.ReadFile(p.state.ConfigPath)
			p.write(p.state.ConfigPath, strings.Replace(string(config), `"remit"`, `"docker"`, 1))
		}, "no longer on the sandbox back end"},
		"a reset": {func(p *plugin) { must(p.t, p.enforcer.Discard(p.sandboxed())) }, "has been reset"},
		"another session's reset": {
			func(p *plugin) { must(p.t, p.enforcer.Discard(Sandboxed{SessionKey: "agent:a:other"})) }, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newConfinedChat(t)
			ended := p.launchWaiting()
			c.change(p)
			p.wantEnd(ended, c.reason)
		})
	}
}

func TestAWorkersCommandEndsWithItsRun(t *testing.T) {
	const blocks, renames = "UPDATE workboard_cards SET status = 'blocked'", "UPDATE workboard_cards SET title = 'New'"
	for _, c := range []struct{ mode, change, reason string }{
		{record.ModeEnforce, blocks, "revoked"},
		{record.ModeEnforce, renames, ""},
		{record.ModeObserve, blocks, ""},
	} {
		t.Run(c.mode+" "+c.change, func(t *testing.T) {
			p := newPlugin(t)
			p.mode = c.mode
			p.confine()
			p.grant(readsDocs)
			if answer := p.begin(); !answer.Allow {
				t.Fatal(answer)
			}
			p.succeeds(p.sandboxed(), "cat "+p.inHome("b/notes"), false)
			ended := p.launchWaiting()
			p.alter(c.change)
			p.wantEnd(ended, c.reason)
			if next := <-p.launch(p.sandboxed(), "true"); (next.err == nil) != (c.reason == "") {
				t.Errorf("the next command gave %+v", next)
			}
		})
	}
}

func TestAnExpiryCountsAtOnce(t *testing.T) {
	p := newConfinedChat(t)
	hasDocs := func() bool {
		walls, err := p.configured().Walls(t.Context(), p.sandboxed())
		must(t, err)
		mount, _ := walls.Covering(p.inHome("docs"))
		return mount.Path == p.inHome("docs")
	}
	if !hasDocs() {
		t.Error("the grant is not mounted")
	}
	until := time.Now().Truncate(time.Second).Add(2 * time.Second)
	time.Sleep(time.Until(until) - maxAge/2)
	p.grant(fmt.Sprintf(`{version: 1, agents: {a: {read: [{path: "~/docs", until: %q}]}}}`, until.Format(time.RFC3339)))
	hasDocs()
	time.Sleep(time.Until(until))
	if hasDocs() {
		t.Error("the grant outlasts its time")
	}
}

func TestEachCommandFindsTheCheckoutsOfItsMoment(t *testing.T) {
	p := newConfinedChat(t)
	p.succeeds(p.sandboxed(), "mkdir project", true)
	testenv.Git(t, p.folder("project"), "init")
	p.succeeds(p.sandboxed(), "touch project/.git/hooks/pre-commit", false)
	p.succeeds(p.sandboxed(), "touch project/file", true)
}

func TestASearchAheadServesOnlyItsOwnCommandAndOnlyAtOnce(t *testing.T) {
	p := newConfinedChat(t)
	of := p.sandboxed()
	p.succeeds(of, "mkdir next late", true)
	for _, project := range []string{"next", "late"} {
		command := Command{Script: "touch " + project + "/.git/hooks/pre-commit", Dir: of.Work, Asked: time.Now()}
		p.configured().SearchAhead(t.Context(), of, command)
		testenv.Git(t, p.folder(project), "init")
		if project == "next" {
			command.Asked = time.Now()
		} else {
			time.Sleep(searchLife)
		}
		if got := <-p.launchCommand(of, command); got.err != nil || !strings.Contains(got.output, "Read-only") {
			t.Errorf("%s: %+v", project, got)
		}
	}
	p.succeeds(of, "touch next/file late/file", true)
}

func TestASessionKeepsItsOwnTmpUntilItIsDiscarded(t *testing.T) {
	p := newConfinedChat(t)
	other := p.sandboxed()
	other.SessionKey = "agent:a:other"
	p.succeeds(p.sandboxed(), "touch /tmp/kept ~/kept", true)
	p.succeeds(p.sandboxed(), "[[ -e /tmp/kept && -e ~/kept ]]", true)
	p.succeeds(other, "test -e /tmp/kept", false)
	must(t, p.enforcer.Discard(Sandboxed{SessionKey: p.session.Key}))
	p.succeeds(p.sandboxed(), "test -e /tmp/kept -o -e ~/kept", false)
}

func TestAKeyThatNamesNoAgentGoesByItsFolder(t *testing.T) {
	p := newConfinedChat(t)
	global := Sandboxed{SessionKey: "global", Work: p.folder("")}
	p.succeeds(global, "cat "+p.inHome("docs/guide"), true)
	if got := <-p.launch(Sandboxed{Agent: "a", SessionKey: "agent:b:main", Work: p.folder("")}, "true"); got.err == nil {
		t.Errorf("a session of two agents gave %+v", got)
	}
}

func TestNoLinkInTheWorkspaceIsTakenForItsSkills(t *testing.T) {
	p := newConfinedChat(t)
	p.write(p.folder("skills/own/SKILL.md"), "")
	p.write(p.inHome("b/skills/secret"), "")
	must(t, os.Symlink(p.inHome("b"), p.folder(".agents")))
	of := p.sandboxed(
		input.Alias{Path: p.folder("skills"), Target: p.folder("skills")},
		input.Alias{Path: p.folder(".agents/skills"), Target: p.folder(".agents/skills")},
	)
	p.succeeds(of, "cat skills/own/SKILL.md", true)
	p.succeeds(of, "touch skills/own/SKILL.md", false)
	p.succeeds(of, "cat .agents/skills/secret", false)
}

func TestAConfinedSessionsCallsAreJudgedAsItsSandboxHasThings(t *testing.T) {
	p := newConfinedChat(t)
	p.write(p.inHome("attached/a.txt"), "")
	must(t, os.Symlink("../b", p.folder("out")))
	of := p.sandboxed(input.Alias{Path: attachmentsMount, Target: p.inHome("attached")})
	_, err := p.configured().Walls(t.Context(), of)
	must(t, err)
	scratch := "/tmp/" + filepath.Base(p.where.WorkDir) + "-scratch/file"
	for _, c := range []struct{ tool, refused, twin string }{
		{"read", p.inHome("b/notes"), p.inHome("docs/guide")},
		{"read", "out/notes", "notes"},
		{"read", p.state.ConfigPath, "/usr/bin/env"},
		{"read", p.inHome("attached/a.txt"), attachmentsMount + "/a.txt"},
		{"read", "/proc/self/environ", scratch},
		{"write", p.inHome("docs/new"), p.folder("new/file")},
		{"write", p.inHome("new"), scratch},
		{"write", "/usr/bin/new", input.SandboxHome + "/.cache/new"},
		{"view_image", p.inHome("b/notes"), scratch},
	} {
		p.want(outside, opening(c.tool, c.refused))
		p.want("", opening(c.tool, c.twin))
	}
	p.want("remit grant a --read ", opening("read", p.inHome("b/notes")))
	p.want("call.protected", opening("write", ".git/hooks/pre-commit"))
	p.want("", Call{Tool: "process"})
	if answer := p.call(command); !answer.Allow || !answer.Confined {
		t.Errorf("a command gave %+v", answer)
	}
	for _, option := range []Option{{"host", "string", "gateway"}, {"elevated", "boolean", "true"}} {
		p.want("call.unconfined", Call{Tool: "exec", Options: []Option{option}})
	}
}
