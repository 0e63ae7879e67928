//go:build e2e && linux

package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// The steps share one Gateway of an ordinary user's, which has an agent for each way of being held.
func TestWhoChangedAFileAndPuttingItBack(t *testing.T) {
	t.Parallel()
	g := newIncident(t)
	g.Start(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T, incident)
	}{
		{"no change", testTurnsThatChangeNothing}, // first, because it wants no store
		{"a reader", testAReaderIsNotBlamed},
		{"a command of nobody's", testAnUnrecordedCommandLeavesADoubt},
		{"the operator's edit", testTheOperatorsEditIsNotTheRuns},
		{"two at once", testTwoCommandsAtOnce},
		{"a chat", testTheRunOfAChat},
		{"cron", testTheRunOfAScheduledJob},
		{"a subagent", testTheRunOfASubagent},
		{"code mode", testTheRunOfAScript},
		{"invoke", testTheRunOfAnInvokedTool},
		{"the host", testACommandOnTheHost},
		{"commits", testCommitsAndBranches},
		{"a commit in Docker", testACommitInDocker},
		{"undo", testWhatARunDestroyedComesBack},
		{"later work", testAnUndoLeavesLaterWork},
		{"background on the kernel", testABackgroundProcessOnTheKernel},
		{"background in Docker", testABackgroundProcessInDocker},
		{"background on the host", testABackgroundProcessOnTheHost},
		{"a killed resident", testAnUndoAfterTheResidentsKill},
		{"an approval", testAnApprovalLastsThroughItsRun},
		{"the page", testThePageOfWhatThePluginWrote},
		{"observe", testRunsInObserveMode},
		{"a killed Gateway", testAnUndoAfterTheGatewaysKill}, // last, because nothing starts it again
	} {
		t.Run(step.name, func(t *testing.T) { step.run(t, g) })
	}
}

// incident has these agents:
//
//	kernel, twin  confined, and may also write ~/notes; the first works in a checkout
//	bound, coder  held by the plugin; the first may also write the worker's folder, and the second has Code Mode
//	free          not bound
//	worker        in Docker, and fit for restricted cards
//	builder       in Docker, with the host's Git
type incident struct {
	enforced
	notes string
}

func newIncident(t *testing.T) incident {
	testenv.Bubblewrap(t)
	testenv.Program(t, "/usr/bin/git")
	g := incident{enforced: enforced{livegateway.New(t, livegateway.Options{LikeAHost: true, Services: true})}}
	g.notes = filepath.Join(g.Home, "notes")
	g.Mkdir(t, g.notes)
	g.Mkdir(t, filepath.Join(g.Home, "library"))
	for _, agent := range []string{"kernel", "twin", "bound", "coder", "free"} {
		g.Set(t, "agents.entries."+agent, object{"workspace": g.AddAgent(t, agent)})
	}
	for _, agent := range []string{"bound", "free"} { // no worker gets these unasked
		g.Set(t, "agents.entries."+agent+".tools.alsoAllow",
			[]string{"workboard_comment", "workboard_proof", "workboard_worker_log"})
	}
	g.AddAgent(t, "builder")
	g.Set(t, "agents.entries.builder.sandbox.docker", object{
		"binds":                               []string{"/usr:/usr:ro", "/bin:/bin:ro", "/lib:/lib:ro", "/lib64:/lib64:ro"},
		"dangerouslyAllowExternalBindSources": true,
	})
	g.Set(t, "agents.entries.coder.tools.codeMode", object{"enabled": true, "executor": "quickjs"})
	g.Set(t, "tools.exec.applyPatch.workspaceOnly", false)
	g.Set(t, "plugins.allow", []string{"workboard", "code-mode-quickjs", "scribe"})
	scribe, err := txtar.ParseFile(filepath.Join("testdata", "runs-scribe.txtar"))
	check(t, err)
	for _, file := range scribe.Files {
		g.write(t, filepath.Join(g.State, "extensions", "scribe"), file.Name, string(file.Data))
	}
	g.write(t, g.State, "skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets.\n---\nSay hello.\n")
	for _, agent := range []string{"kernel", livegateway.Worker, "builder"} {
		g.write(t, g.Workspace(agent), "README", "the first text\n")
		g.write(t, g.Workspace(agent), ".gitignore", ".env\n")
		g.operate(t, agent, `git init --quiet --initial-branch=main && git config user.name Ada &&
			git config user.email ada@example.com && git add . && git commit --quiet --message=First`)
	}
	g.remit(t, 0, nil, "confine", "kernel", "twin", "--yes")
	g.write(t, g.State, "remit/grants.json5", fmt.Sprintf(`{version: 1, agents: {
		kernel: {write: "~/notes", read: "~/library"}, twin: {write: "~/notes"}, bound: {write: %q}, coder: {},
	}}`, g.Workspace(livegateway.Worker)))
	return g
}

// write is the operator's own edit.
func (g incident) write(t *testing.T, folder, name, text string) {
	t.Helper()
	g.WriteFile(t, filepath.Join(folder, name), text, 0o644)
}

// operate runs the operator's script in an agent's workspace.
func (g incident) operate(t *testing.T, agent, script string) string {
	t.Helper()
	return g.shellIn(t, g.Workspace(agent), script)
}

func (g incident) chat(t *testing.T, agent string) session {
	t.Helper()
	return steer(t, g.Talk(t, agent))
}

func (g incident) switchTo(t *testing.T, mode string) {
	t.Helper()
	g.remit(t, 0, nil, "plugin", "install", "--yes", "--mode", mode)
	g.awaitPlugin(t, mode, true)
}

// chatAfterReload tries again, since the Gateway may drop a run that begins while it reloads.
func (g incident) chatAfterReload(t *testing.T, agent string) (chat session) {
	t.Helper()
	livegateway.Await(t, "a chat under the new config", func() bool {
		chat = g.chat(t, agent)
		if chat.Asks(30 * time.Second) {
			return true
		}
		chat.End(t)
		return false
	})
	return chat
}

// work starts a card, which the scope Write restricts. It is deleted with the step, so that its agent is free.
func (g incident) work(t *testing.T, scope, agent string) (worker, session) {
	t.Helper()
	return g.workOn(t, scope, agent, g.CreateCard(t, scope, agent, nil))
}

func (g incident) workOn(t *testing.T, scope, agent, card string) (worker, session) {
	t.Helper()
	client := g.Dial(t, gateway.Write)
	t.Cleanup(func() { _ = client.Call(context.Background(), "workboard.cards.delete", object{"id": card}, nil) })
	run := steer(t, g.Work(t, scope, card))
	return worker{g.enforced, run.Puppet, card, g.Workspace(agent)}, run
}

func (s session) write(path, text string) {
	s.t.Helper()
	wantIn(s.t, s.call("write", object{"path": path, "content": text}), "Successfully wrote")
}

// pause holds a command at one point of its script, by a named pipe in its workspace.
type pause struct {
	path   string
	writer *os.File
}

// newPause is called between calls, so that the pipe is no run's change.
func (g incident) newPause(t *testing.T, agent string) *pause {
	t.Helper()
	p := &pause{path: filepath.Join(g.Workspace(agent), "pause-"+rand.Text())}
	check(t, syscall.Mkfifo(p.path, 0o600))
	g.Own(t, p.path)
	t.Cleanup(func() { _, _ = p.writer.Close(), os.Remove(p.path) })
	return p
}

// String is the command that waits.
func (p *pause) String() string { return "cat " + filepath.Base(p.path) }

func (p *pause) awaitReached(t *testing.T) {
	t.Helper()
	livegateway.Await(t, "the command to reach its pause", func() bool {
		var err error
		p.writer, err = os.OpenFile(p.path, os.O_WRONLY|syscall.O_NONBLOCK, 0) // it fails while nobody reads
		return err == nil
	})
}

func (p *pause) end(t *testing.T) {
	t.Helper()
	check(t, p.writer.Close())
}

// hold begins a command, and returns once it has come to the pause.
func (s session) hold(at *pause, before, after string) {
	s.t.Helper()
	s.Begin(s.t, "exec", waitingFor(fmt.Sprintf("%s; %s; %s", before, at, after)))
	at.awaitReached(s.t)
}

// resume lets that command go on, and waits for its end.
func (s session) resume(from *pause) {
	s.t.Helper()
	from.end(s.t)
	s.result()
}
