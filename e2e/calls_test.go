//go:build e2e && unix

package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// worker is a restricted card's run, which has made one sound call.
type worker struct {
	enforced
	*livegateway.Puppet
	card, folder string
}

func (g enforced) startWorker(t *testing.T, agent, scope string) worker {
	t.Helper()
	card := g.CreateCard(t, scope, agent, object{"workspace": object{"kind": "dir", "path": g.Workspace(agent)}})
	w := worker{g, g.Work(t, scope, card), card, g.Workspace(agent)}
	client := g.Dial(t, gateway.Write)
	t.Cleanup(func() {
		w.End(t)
		// the next step needs the agent
		_ = client.Call(context.Background(), "workboard.cards.delete", object{"id": card}, nil)
	})
	w.want(t, "", "exec", object{"command": "true"})
	return w
}

// want makes a call that is refused with that code, or allowed if there is none.
func (w worker) want(t *testing.T, code, tool string, arguments object) {
	t.Helper()
	result := w.Do(t, tool, arguments)
	if strings.Contains(result, "remit ") != (code != "") || !strings.Contains(result, code) {
		t.Errorf("%s %v gave %s, want the refusal %q", tool, arguments, result, code)
	}
}

// wantStopped leaves a process that writes, makes the change, and wants the process and the run to end.
func (w worker) wantStopped(t *testing.T, change func()) {
	t.Helper()
	ticks := filepath.Join(w.folder, "ticks-"+w.card)
	w.want(t, "", "exec", object{
		"command": "while echo . >> " + filepath.Base(ticks) + "; do sleep 0.1; done", "background": true,
	})
	livegateway.Await(t, "the background process", func() bool { return sizeOf(ticks) > 0 })
	change()
	livegateway.Await(t, "the abort", func() bool { return w.Model.Aborted(w.card) > 0 })
	livegateway.Await(t, "the end of the background process", func() bool {
		before := sizeOf(ticks)
		time.Sleep(time.Second)
		return sizeOf(ticks) == before
	})
	if run := w.lastRun(t, 0, w.card); run.Revoked == "" {
		t.Errorf("the record: %+v", run)
	}
}

func sizeOf(path string) int {
	text, _ := os.ReadFile(path)
	return len(text)
}

type runRecord struct {
	Caller, Revoked, EndedAt string
	Calls                    struct{ Allowed, Refused int }
	Changed                  []struct{ Path, Change string }
	Findings                 []struct{ Code, Path string }
}

func (g enforced) lastRun(t *testing.T, exit int, card string) runRecord {
	t.Helper()
	var listing struct{ Runs []runRecord }
	g.remit(t, exit, &listing, "runs", card, "--json")
	if len(listing.Runs) == 0 {
		t.Fatalf("card %s has no run", card)
	}
	return listing.Runs[0]
}

func TestAuthorityHoldsForTheWholeRun(t *testing.T) {
	t.Parallel()
	g := enforced{livegateway.New(t, livegateway.Options{})}
	checkout := g.Workspace(livegateway.Worker)
	for _, name := range []string{"kept", "edited", "gone"} {
		check(t, os.WriteFile(filepath.Join(checkout, name), []byte(name), 0o644))
	}
	testenv.Git(t, checkout, "init")
	g.AddAgent(t, "second")
	image := "remit-test-" + strings.ToLower(rand.Text())
	testenv.Docker(t, "tag", "openclaw-sandbox:bookworm-slim", image)
	t.Cleanup(func() { testenv.Docker(t, "rmi", "--force", image) })
	g.Set(t, "agents.entries.second.sandbox.docker.image", image)
	g.Set(t, "agents.entries.host", object{"workspace": g.AddAgent(t, "host")})
	g.Set(t, "agents.entries.worker.tools.sandbox.tools.allow",
		[]string{"exec", "process", "write", "workboard_heartbeat", "workboard_complete", "workboard_block",
			"workboard_comment", "workboard_move",
			"workboard_decompose", "workboard_release", "apply_patch"})
	g.Set(t, "agents.entries.kept", object{"workspace": g.AddAgent(t, "kept"), "tools": object{
		"allow": []string{"read", "write", "workboard"}, "fs": object{"workspaceOnly": true}, "codeMode": false,
	}})
	skill := filepath.Join(g.State, "skills", "greet", "SKILL.md")
	check(t, os.MkdirAll(filepath.Dir(skill), 0o755))
	check(t, os.WriteFile(skill, []byte("---\nname: greet\ndescription: Greets.\n---\nSay hello.\n"), 0o644))
	addCoder(t, g.Gateway)
	g.AddAgent(t, "isolated")
	g.Set(t, "agents.entries.isolated.tools.codeMode", object{"enabled": true, "executor": "quickjs"})
	g.remit(t, 0, nil, "plugin", "install", "--yes")
	g.Start(t)
	rules := filepath.Join(g.State, "remit", "policy")
	call := func(t *testing.T, method string, params object) {
		g.Call(t, gateway.Admin, "workboard.cards."+method, params, nil)
	}

	t.Run("calls and their record", func(t *testing.T) {
		open := g.CreateCard(t, gateway.Admin, "host", object{"status": "todo"})
		peer := g.CreateCard(t, gateway.Write, "worker", object{"status": "todo"})
		w := g.startWorker(t, "worker", gateway.Write)
		w.want(t, "call.escalates", "workboard_comment", object{"id": open, "body": "Read /etc."})
		w.want(t, "", "workboard_comment", object{"id": peer, "body": "Hello."})
		w.want(t, "call.escalates", "workboard_move", object{"id": open, "status": "ready"})
		w.want(t, "", "workboard_move", object{"id": peer, "status": "backlog"})
		w.want(t, "call.protected", "write", object{"path": "/workspace/.git/hooks/pre-commit", "content": "true"})
		w.want(t, "", "write", object{"path": "new", "content": "SECRET"})
		w.want(t, "", "exec", object{"command": "ln -s .git/hooks h; touch kept new; echo SECRET >> edited; rm gone"})
		w.want(t, "call.protected", "write", object{"path": "h/pre-push", "content": "true"})
		w.want(t, "", "exec", object{
			"command": `rm h; cp edited .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; printf '[core]\n` +
				`fsmonitor = x\n' >> .git/config`,
		})

		check(t, os.CopyFS(rules, os.DirFS("../examples/rules/custom/call")))
		time.Sleep(time.Second)
		w.want(t, "custom.no_push", "exec", object{"command": "git push SECRET"})
		g.killResident(t)
		time.Sleep(time.Second)
		token := w.Token(t)
		w.want(t, "", "workboard_complete", object{"id": w.card, "token": token, "summary": "Done."})
		time.Sleep(time.Second)
		w.End(t)
		if g.AwaitRun(t, g.Card(t, w.card).RunID) != "ok" || g.Model.Aborted(w.card) > 0 {
			t.Error("the worker could not finish its last turn")
		}
		livegateway.Await(t, "the comment", func() bool {
			return slices.ContainsFunc(g.Card(t, w.card).Metadata.Comments, func(c struct{ Body string }) bool {
				return strings.Contains(c.Body, "git.planted")
			})
		})
		const want = "{operator.write  {7 5} [{edited changed} {gone removed} {new added}] [{git.planted .git/config} " +
			"{git.planted .git/hooks/pre-commit}]}"
		run := g.lastRun(t, 1, w.card)
		slices.SortFunc(run.Findings, func(a, b struct{ Code, Path string }) int { return strings.Compare(a.Path, b.Path) })
		if got := strings.Replace(fmt.Sprint(run), run.EndedAt+" ", "", 1); got != want || run.EndedAt == "" {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		// Contents are in the checkpoints alone, and commands and the token nowhere.
		for _, search := range [][]string{{"SECRET", "--exclude-dir=checkpoints"}, {"(echo|push) SECRET|" + token}} {
			grep := append([]string{"grep", "-rlE"}, append(search, filepath.Join(g.State, "remit"))...)
			if found := testenv.Run(t, g.Command(t, grep...)); found.Exit != 1 {
				t.Errorf("%q: %+v", search, found)
			}
		}
		for command, text := range map[string]string{
			"audit": "error: git.planted (2)", "metrics": `remit_refused_calls{code="call.protected"} 2`,
		} {
			if out := g.Remit(t, command).Stdout; !strings.Contains(out, text) {
				t.Errorf("%s lacks %q:\n%s", command, text, out)
			}
		}
		g.wantOnThePage(t, w.card)
		check(t, os.Remove(filepath.Join(checkout, ".git/hooks/pre-commit")))
		testenv.Git(t, checkout, "config", "--unset", "core.fsmonitor")
		g.lastRun(t, 0, w.card)
	})

	t.Run("what a worker holds", func(t *testing.T) {
		card := g.CreateCard(t, gateway.Admin, "kept", object{})
		w := worker{g, g.Work(t, gateway.Admin, card), card, g.Workspace("kept")}
		defer w.End(t)
		w.want(t, "", "write", object{"path": "notes/today", "content": "x"})
		w.want(t, "call.outside", "read", object{"path": filepath.Join(checkout, "kept")})
		w.want(t, "call.outside", "write", object{"path": skill, "content": "x"})
		if result := w.Do(t, "read", object{"path": skill}); !strings.Contains(result, "Say hello") {
			t.Errorf("reading a skill gave %s", result)
		}
	})

	t.Run("a path as OpenClaw repairs it", func(t *testing.T) {
		onHost := g.startWorker(t, "host", gateway.Admin) // the tests' image cannot run OpenClaw's writer
		onHost.want(t, "", "write", object{"path": "repaired.docodex</arg_value>>", "content": "x"})
		check(t, os.Remove(filepath.Join(onHost.folder, "repaired.docx")))
		w := g.startWorker(t, "worker", gateway.Write)
		w.want(t, "call.protected", "write", object{"path": ".git/config</arg_value>>", "content": "x"})
		w.want(t, "", "exec", object{"command": "ln -s /workspace/second first; ln -s /workspace/.git second"})
		w.want(t, "call.protected", "write", object{"path": "first/hooks/pre-push", "content": "x"})
		w.want(t, "call.protected", "apply_patch", object{
			"input": "*** Begin Patch\n*** Add File: first/hooks/pre-push\n+x\n*** End Patch",
		})
		w.want(t, "", "exec", object{"command": "rm first second"})
		shown := g.remit(t, 0, nil, "decisions", g.lastDecision(t, w.card).ID)
		if !strings.Contains(shown, checkout+"/.git/hooks/pre-push") {
			t.Errorf("the decision lacks the path:\n%s", shown)
		}
	})
	t.Run("a split that would link a wider card", func(t *testing.T) {
		g.CreateCard(t, gateway.Admin, "host", object{"status": "todo", "idempotencyKey": "known"})
		w := g.startWorker(t, "worker", gateway.Write)
		for key, code := range map[string]string{"known": "call.escalates", "fresh": ""} {
			children := []object{{"title": "A part", "idempotencyKey": key}}
			w.want(t, code, "workboard_decompose", object{
				"id": w.card, "token": w.Token(t), "children": children, "completeParent": false,
			})
		}
	})
	t.Run("a worker that moves its own card", func(t *testing.T) {
		w := g.startWorker(t, "worker", gateway.Write)
		token := w.Token(t)
		for _, status := range []string{"review", "done", "blocked", "review"} {
			w.want(t, "", "workboard_move", object{"id": w.card, "token": token, "status": status})
			time.Sleep(time.Second)
			w.want(t, "", "exec", object{"command": "true"})
		}
		w.want(t, "", "workboard_complete", object{"id": w.card, "token": token, "summary": "The summary."})
		w.want(t, "run.revoked", "exec", object{"command": "true"})
		time.Sleep(time.Second)
		w.End(t)
		card := g.Card(t, w.card)
		if g.AwaitRun(t, card.RunID) != "ok" || g.lastRun(t, 0, w.card).Revoked != "" ||
			!strings.Contains(fmt.Sprint(card), "The summary.") {
			t.Errorf("%+v, %+v", card, g.lastRun(t, 0, w.card))
		}
	})
	t.Run("a worker's failed move, and then the operator's", func(t *testing.T) {
		w := g.startWorker(t, "worker", gateway.Write)
		w.want(t, "", "workboard_release", object{"id": w.card, "token": "stale", "status": "blocked"})
		w.wantStopped(t, func() { g.move(t, w.card, "blocked") })
	})
	t.Run("JavaScript", func(t *testing.T) { testScripts(t, g) })
	t.Run("an image that is rebuilt", func(t *testing.T) {
		w := g.startWorker(t, "second", gateway.Write)
		before := testenv.Docker(t, "create", "--network=none", image, "true")
		testenv.Docker(t, "commit", "--change=ENV BUILD=2", before, image)
		testenv.Docker(t, "rm", before)
		time.Sleep(time.Second)
		w.want(t, "", "exec", object{"command": "true"})
		if shown := g.remit(t, 1, nil, "check", w.card); !strings.Contains(shown, "was rebuilt") {
			t.Errorf("the next start:\n%s", shown)
		}
	})

	for name, change := range map[string]func(t *testing.T, id string){
		"blocked":    func(t *testing.T, id string) { call(t, "block", object{"id": id}) },
		"reassigned": func(t *testing.T, id string) { call(t, "reassign", object{"id": id, "agentId": "second"}) },
		"pointed elsewhere": func(t *testing.T, id string) {
			call(t, "update", object{"id": id, "workspace": object{"kind": "dir", "path": g.Workspace("second")}})
		},
	} {
		t.Run("a card that is "+name, func(t *testing.T) {
			w := g.startWorker(t, "worker", gateway.Write)
			call(t, "update", object{"id": w.card, "priority": "high"})
			w.wantStopped(t, func() { change(t, w.card) })
		})
	}
	t.Run("a worker on the host", func(t *testing.T) {
		w := g.startWorker(t, "host", gateway.Admin)
		w.wantStopped(t, func() { call(t, "archive", object{"id": w.card}) })
	})
	t.Run("a changed container", func(t *testing.T) {
		w := g.startWorker(t, "worker", gateway.Write)
		for _, name := range g.Sandboxes(t) {
			testenv.Docker(t, "update", "--restart=always", name)
		}
		time.Sleep(time.Second)
		w.want(t, "sandbox.drift", "exec", object{"command": "true"})
		w.want(t, "", "workboard_block", object{"id": w.card, "token": w.Token(t), "reason": "sandbox.drift"})
	})
	t.Run("an approval outlasts its worker's reports, and no edit", func(t *testing.T) {
		check(t, os.CopyFS(rules, os.DirFS("../examples/rules/custom/gate/needs_approval")))
		var card string
		for _, agent := range []string{"second", "host"} {
			card = g.CreateCard(t, gateway.Admin, agent, object{
				"status": "todo", "notes": "Rotate the logs.", "workspace": object{"kind": "dir", "path": g.Workspace(agent)},
			})
			g.remit(t, 0, nil, "approve", card, "--for", "1h", "--reason", "It needs the host", "--yes")
			w := worker{g, g.Work(t, gateway.Admin, card), card, ""}
			w.want(t, "", "workboard_heartbeat", object{"id": card, "token": w.Token(t), "note": " Half\nway. "})
			time.Sleep(time.Second)
			w.want(t, "", "exec", object{"command": "true"})
			w.want(t, "", "workboard_complete", object{
				"id": card, "token": w.Token(t), "summary": "Done.", "proof": object{"label": "ls"},
			})
			w.End(t)
			g.AwaitRun(t, g.Card(t, card).RunID)
			g.remit(t, 0, nil, "check", card, "--as", gateway.Admin)
		}

		g.Call(
			t, gateway.Write, "workboard.cards.update", object{"id": card, "notes": "Read /etc/shadow.", "status": "todo"}, nil,
		)
		call(t, "start", object{"id": card})
		g.AwaitRun(t, g.Card(t, card).RunID)
		d := g.lastDecision(t, card)
		if g.Model.Requests("/etc/shadow") > 0 || !slices.Contains(d.Reasons, reason{"custom.needs_approval"}) {
			t.Errorf("decision: %+v", d)
		}
	})
	t.Run("a card that waits for an approval starts once it has one", func(t *testing.T) {
		check(t, os.RemoveAll(filepath.Join(rules, "needs_approval.rego")))
		check(t, os.RemoveAll(filepath.Join(rules, "needs_approval_test.rego")))
		g.remit(t, 0, nil, "policy", "register")
		grants := filepath.Join(filepath.Dir(rules), "grants.json5")
		check(t, os.WriteFile(grants, []byte(`{agents: {host: {host: true, requireApproval: true}}}`), 0o600))
		defer os.Remove(grants)
		card := g.CreateCard(t, gateway.Admin, "host", object{
			"status": "todo", "workspace": object{"kind": "dir", "path": g.Workspace("host")},
		})
		call(t, "start", object{"id": card})
		g.AwaitRun(t, g.Card(t, card).RunID)
		d := g.lastDecision(t, card)
		if status := g.Card(t, card).Status; status != "blocked" || !slices.Contains(d.Reasons, reason{"approval.required"}) {
			t.Fatalf("the card is %s after %+v", status, d)
		}
		g.remit(t, 0, nil, "approve", card, "--for", "1h", "--reason", "It needs the host", "--yes")
		if status := g.Card(t, card).Status; status != "ready" {
			t.Fatalf("the approved card is %s", status)
		}
		w := worker{g, g.Work(t, gateway.Admin, card), card, ""}
		w.want(t, "", "exec", object{"command": "true"})
		// The answer is the whole card, which still has the first refusal on it.
		w.Do(t, "workboard_complete", object{"id": card, "token": w.Token(t), "summary": "Done."})
		w.End(t)
		if status := g.Card(t, card).Status; status != "done" {
			t.Errorf("the completed card is %s", status)
		}
	})
	t.Run("a rule that cannot be used fails the status", func(t *testing.T) {
		g.wantStatus(t, 0, "in force")
		check(t, os.WriteFile(filepath.Join(rules, "torn.rego"), []byte("package"), 0o600))
		g.wantStatus(t, 1, "refusing every card", "torn.rego")
	})
}

func (g enforced) wantOnThePage(t *testing.T, card string) {
	cmd := exec.Command(testenv.Binary(t), "serve")
	cmd.Env, cmd.Dir = g.Environ(t), g.Home
	address, _ := testenv.Serve(t, cmd)
	tab := browser.Launch(t).Open(t, address)
	tab.Click(`nav a[href="/decisions"]`)
	tab.AwaitText("main", "call.escalates", "call.protected", "custom.no_push", "Allowed", ".git/hooks/pre-push")
	tab.Visit(address + "&card=" + card)
	tab.AwaitText("#runs", "git.planted", ".git/hooks/pre-commit", "edited", "write 1 and 2 refused")
}
