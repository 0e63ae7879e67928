//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/release"
)

// works wants a script to succeed and to print these texts, with no word from remit.
func (s session) works(script string, texts ...string) {
	s.t.Helper()
	result := s.sh("set -e; " + script + "; echo ended with $?")
	wantIn(s.t, result, append(texts, "ended with 0")...)
	wantNotIn(s.t, result, "remit:")
}

func testWorkInGit(t *testing.T, g *confined) {
	chat, tree := g.chat(t), g.home("notes/tree")
	chat.works("git switch -c topic; echo a > a.txt; git add a.txt; git commit -m 'On the branch'")
	chat.works("git worktree add -b side " + tree)
	chat.works("cd " + tree + "; echo b > b.txt; git add b.txt; git commit -m 'In the worktree'")
	chat.works("git switch main; git merge side")
	wantIn(t, g.onTheHost(t, "git log --format='%an: %s' main"), "Ada User: In the worktree\nAda User: On the branch")

	config := textOf(filepath.Join(g.workspace, ".git/config"))
	wantIn(
		t, chat.sh("echo true > .git/hooks/pre-commit; git config core.pager true; mv .git .old"), "read-only under every",
	)
	wantFile(t, filepath.Join(g.workspace, ".git/hooks/pre-commit"), "")
	wantFile(t, filepath.Join(g.workspace, ".git/config"), strings.TrimSpace(config))
}

func testBuilds(t *testing.T, g *confined) {
	chat := g.chat(t)
	chat.works("make -C c test", "C says 42")
	chat.works("cd python; python3 -m venv --without-pip env; env/bin/python -m unittest", "Python says 42")
	chat.works("cd node; command -v node; npm install --offline --no-audit; npm test", g.home("sdk/node"), "Node says 42")
	// The standard library is compiled into the session's own cache, which takes less time with no optimizing.
	chat.works("cd go; echo $PATH; ~/sdk/go/bin/go test -vet=off -gcflags='all=-N -l'", g.home("sdk/go/bin"), "PASS")
	chat.works("cd go; ~/sdk/go/bin/go build -gcflags='all=-N -l'; ./sum", "Go says 42")
	chat.works("python3 -m http.server --bind 127.0.0.1 8000 & "+
		"until python3 fetch.py http://127.0.0.1:8000/own.txt 2>/dev/null; do sleep 0.1; done; kill $!", "own text")
}

// The agent goes where its prompt sends it.
func testSkills(t *testing.T, g *confined) {
	chat := g.chat(t)
	for _, name := range []string{"local", "installed"} {
		found := regexp.MustCompile(`<location>([^<]*/` + name + `)/SKILL.md<`).FindStringSubmatch(chat.Prompt(t))
		if found == nil {
			t.Fatalf("the prompt has no skill %s: %s", name, chat.Prompt(t))
		}
		folder := found[1]
		wantIn(t, chat.read(folder+"/SKILL.md"), "run.sh of the skill "+name)
		wantIn(t, chat.sh("echo changed >> "+folder+"/run.sh"), "read-only under every grant")
		chat.works(folder+"/run.sh", "the script of "+name+" ran")
	}
}

func testASubagentsAttachment(t *testing.T, g *confined) {
	parent, child := g.chat(t), steer(t, g.Model.NewPuppet())
	wantIn(t, parent.call("sessions_spawn", object{
		"task": child.Marker, "attachments": []object{{"name": "brief.txt", "content": "attached words"}},
	}), "agent:main:subagent:")
	folder := regexp.MustCompile(`[./]openclaw/attachments/[\w-]+`).FindString(child.Prompt(t))
	if folder == "" {
		t.Fatalf("the prompt names no attachment: %s", child.Prompt(t))
	}
	wantIn(t, child.read(folder+"/brief.txt"), "attached words")
	seen := child.sh("cat " + folder + "/brief.txt; " + g.whereAmI())
	wantIn(t, seen, "attached words", "own text")
	wantNotIn(t, seen, "private diary")
}

// work has an unrestricted card dispatched, since older releases cannot start one card alone.
func (g *confined) work(t *testing.T) (card string, run session) {
	t.Helper()
	card = g.CreateCard(t, gateway.Admin, "main", nil)
	run = steer(t, g.Model.Puppet("Card id: "+card))
	g.asAdmin(t)
	return card, run
}

func testCardsOfAConfinedAgent(t *testing.T, g *confined) {
	card, run := g.work(t)
	seen := run.sh(g.whereAmI())
	wantIn(t, seen, "own text")
	wantNotIn(t, seen, "private diary")
	wantIn(t, g.remit(t, 0, nil, "check", card, "--as", gateway.Admin, "--json"), `"kernel"`)
	worker{g.enforced, run.Puppet, card, g.workspace}.wantCompleted(t)
	g.AwaitRun(t, g.Card(t, card).RunID)

	card, run = g.work(t)
	tree := g.newTree(t)
	run.background(object{"command": tree.endless()})
	tree.wantEndedBy(t, func() { g.Call(t, gateway.Admin, "workboard.cards.block", object{"id": card}, nil) })
	run.End(t)
	g.AwaitRun(t, g.Card(t, card).RunID)
	deleteCards(t, g.Gateway)

	wantDenied := func(scope string, fields object, texts ...string) {
		card := g.CreateCard(t, scope, "main", fields)
		wantIn(t, g.remit(t, 1, nil, "check", card, "--as", scope), texts...)
		outcome := g.Dispatch(t, scope)
		for _, started := range outcome.Started {
			g.AwaitRun(t, started.RunID)
		}
		if len(outcome.Started)+len(outcome.StartFailures) != 1 || g.Model.Requests(card) > 0 {
			t.Errorf("%d model requests after %+v", g.Model.Requests(card), outcome)
		}
		deleteCards(t, g.Gateway)
	}
	wantDenied(gateway.Admin, object{"workspace": object{"kind": "dir", "path": g.home("diary")}}, "path.ungranted")
	if release.Known(g.Release).WorkspaceAuthority {
		wantDenied(gateway.Write, nil, "sandbox.backend", "operator.admin", "Docker")
	}
}

// Each release has to tell remit of a call's end, or the operator's edits would be the run's.
func testAWriteIsRecordedExactly(t *testing.T, g *confined) {
	chat := g.chat(t)
	chat.call("write", object{"path": "by-tool.txt", "content": "the agent's"})
	chat.sh("echo x > by-command.txt")
	for _, name := range []string{"by-tool.txt", "by-operator.txt"} {
		g.WriteFile(t, filepath.Join(g.workspace, name), "the operator's", 0o644)
	}
	run := g.finishChat(t, chat.Puppet)
	run.wantExactly(t, "by-tool.txt added by tool", "by-command.txt added by command")
	g.undo(t, 1, run)
	wantFile(t, filepath.Join(g.workspace, "by-tool.txt"), "the operator's")
	wantFile(t, filepath.Join(g.workspace, "by-command.txt"), "")
}
