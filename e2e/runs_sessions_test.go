//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
)

func testTheRunOfAChat(t *testing.T, g incident) {
	folder, chat := g.Workspace("kernel"), g.chat(t, "kernel")
	for _, name := range []string{"edited.txt", "patched.txt", "moved.txt", "deleted.txt"} {
		g.write(t, folder, name, "old words\n")
	}
	before := treeOf(t, folder, g.notes)
	chat.write("deep/down/written.txt", "x")
	chat.call("edit", object{"path": "edited.txt", "edits": []object{{"oldText": "old", "newText": "new"}}})
	chat.call("apply_patch", object{"input": strings.Join([]string{
		"*** Begin Patch",
		"*** Update File: patched.txt", "@@", "-old words", "+patched words",
		"*** Update File: moved.txt", "*** Move to: " + g.notes + "/arrived.txt", "@@", "-old words", "+moved words",
		"*** Delete File: deleted.txt",
		"*** End Patch",
	}, "\n")})
	chat.sh("echo x > " + g.notes + "/by-command.txt")

	run := g.finishChat(t, chat.Puppet)
	run.wantExactly(t, "deep/down/written.txt added by tool", "edited.txt changed by tool", "patched.txt changed by tool",
		"moved.txt removed by tool", "deleted.txt removed by tool", g.notes+"/arrived.txt added by tool",
		g.notes+"/by-command.txt added by command")
	if run.Trigger != "user" || run.Agent != "kernel" || run.CardID != "" || run.RunID != chat.Marker {
		t.Errorf("the run: %+v", run)
	}
	wantSame(t, "the folders that it could write", run.Bounds.Write, folder, g.notes)
	if run.Bounds.By != "kernel" || !slices.Contains(run.Bounds.Read, filepath.Join(g.Home, "library")) {
		t.Errorf("its bounds: %+v", run.Bounds)
	}

	listed := func(filter ...string) bool {
		return slices.ContainsFunc(g.runs(t, filter...), func(other listedRun) bool { return other.ID == run.ID })
	}
	if !listed("--agent=kernel", "--since=1h", "--path", g.notes) || listed("--agent=twin") || listed("--since=1ms") {
		t.Error("a filter has picked the wrong runs")
	}
	g.undo(t, 0, run)
	wantTree(t, before, folder, g.notes)
}

func testTheRunOfAScheduledJob(t *testing.T, g incident) {
	turn := steer(t, g.Model.NewPuppet())
	job := g.runAJob(t, "twin", turn.Marker)
	turn.sh("echo x > nightly.txt")
	turn.End(t)
	run := g.awaitEnded(t, "--path", filepath.Join(g.Workspace("twin"), "nightly.txt"))
	run.wantExactly(t, "nightly.txt added by command")
	if run.Trigger != "cron" || run.Job != job || !strings.HasPrefix(run.SessionKey, "agent:twin:cron:") {
		t.Errorf("the run of the job %s: %+v", job, run)
	}
}

func testTheRunOfASubagent(t *testing.T, g incident) {
	parent, child := g.chat(t, "bound"), steer(t, g.Model.NewPuppet())
	wantIn(t, parent.call("sessions_spawn", object{"task": child.Marker}), "agent:bound:subagent:")
	child.write("childs.txt", "x")
	child.End(t)
	run := g.awaitEnded(t, "--path", filepath.Join(g.Workspace("bound"), "childs.txt"))
	run.wantExactly(t, "childs.txt added by tool")
	if run.Trigger != "session" || !strings.EqualFold(run.SentBy, parent.Session) ||
		!strings.HasPrefix(run.SessionKey, "agent:bound:subagent:") {
		t.Errorf("the run of a child of %s: %+v", parent.Session, run)
	}
	if runs := g.endChat(t, parent.Puppet); len(runs) > 0 {
		t.Errorf("the parent has the runs %+v", runs)
	}
}

func testTheRunOfAScript(t *testing.T, g incident) {
	chat := g.chat(t, "coder")
	chat.call("exec", object{"code": `await Promise.all(["a", "b"].map((path) => write({path, content: "x"})))`})
	g.write(t, g.Workspace("coder"), "a", "the operator's")
	run := g.finishChat(t, chat.Puppet)
	run.wantExactly(t, "a added by tool", "b added by tool")
	wantNotIn(t, g.diff(t, run), "the operator's")
}

func testTheRunOfAnInvokedTool(t *testing.T, g incident) {
	path := filepath.Join(g.Workspace("bound"), "invoked.txt")
	wantIn(t, g.Invoke(t, "bound", "multi_edit", object{"path": path, "content": "x"}), "written")
	run := g.awaitEnded(t, "--path", path)
	run.wantChanges(t, "invoked.txt added by tool")
	if run.Trigger != "invoke" || run.SessionKey != "agent:bound:main" {
		t.Errorf("the run: %+v", run)
	}
	g.undo(t, 0, run)
	wantFile(t, path, "")
}

func testRunsInObserveMode(t *testing.T, g incident) {
	g.switchTo(t, "observe")
	defer g.switchTo(t, "enforce")
	folder, outside := g.Workspace("bound"), filepath.Join(g.Home, "outside.txt")
	g.write(t, folder, "observed.txt", "before")
	g.write(t, g.Home, "outside.txt", "before")
	before := treeOf(t, folder)

	// The grants would refuse the last two.
	chat := g.chatAfterReload(t, "bound")
	chat.write("inside.txt", "x")
	chat.write(outside, "after")
	chat.sh("echo after > observed.txt")
	run := g.finishChat(t, chat.Puppet)
	run.wantChanges(t, "inside.txt added by tool", outside+" changed by tool", "observed.txt changed by command")
	if run.Mode != "observe" || run.Bounds.By != "nothing" || len(run.Uncertain) == 0 {
		t.Errorf("the run: %+v", run)
	}
	g.undo(t, 0, run)
	wantTree(t, before, folder)
	wantFile(t, outside, "before")
}

func testCommitsAndBranches(t *testing.T, g incident) {
	g.operate(t, "kernel", "git branch doomed")
	first, chat := strings.TrimSpace(g.operate(t, "kernel", "git rev-parse HEAD")), g.chat(t, "kernel")
	chat.works("echo x > feature.txt; git add feature.txt; git commit -m 'A private message'")
	g.operate(t, "kernel", "git branch operators")
	chat.works("git switch -c topic; git commit --allow-empty -m Second; git switch main")
	chat.works("git update-ref -d refs/heads/doomed")
	made := strings.Fields(g.operate(t, "kernel", "git rev-parse main topic"))

	// bubblewrap needs placeholders for what it guards in a checkout, which are none of the agent's work.
	run := g.finishChat(t, chat.Puppet)
	run.wantExactly(t, "feature.txt added by command")
	var commits, branches []string
	for _, commit := range run.Commits {
		commits = append(commits, commit.ID)
	}
	for _, branch := range run.Branches {
		branches = append(branches, branch.Name+" "+branch.Change)
	}
	wantSame(t, "the commits", commits, made...)
	wantSame(t, "the branches", branches, "main changed", "topic added", "doomed removed")
	wantNotIn(t, g.remit(t, 0, nil, "runs", "--json"), "A private message")

	wantIn(t, g.undo(t, 0, run), "git ", first[:7])
	wantFile(t, filepath.Join(g.Workspace("kernel"), "feature.txt"), "")
	wantSame(t, "the branches' commits", strings.Fields(g.operate(t, "kernel", "git rev-parse main topic")), made...)
}

func testACommitInDocker(t *testing.T, g incident) {
	card, builder := g.work(t, gateway.Admin, "builder")
	builder.works("echo more >> README; git add -A; git commit -m Everything")
	wantIn(t, g.operate(t, "builder", "git show --name-only"), ".openclaw/sandbox-skills")
	run := card.finish(t)
	run.wantExactly(t, "README changed by command")
	wantNotIn(t, g.diff(t, run), "sandbox-skills")
	wantSame(t, "the folders that it could write", run.Bounds.Write, card.folder)
	if len(run.Commits) != 1 || run.Commits[0].Branch != "main" {
		t.Errorf("the commits: %+v", run.Commits)
	}
}
