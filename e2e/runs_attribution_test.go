//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// whoChanged gives the ids of the runs that remit names for a path.
func (g incident) whoChanged(t *testing.T, folder, name string) (ids []string) {
	t.Helper()
	for _, run := range g.runs(t, "--path", filepath.Join(folder, name)) {
		ids = append(ids, run.ID)
	}
	return ids
}

func testTurnsThatChangeNothing(t *testing.T, g incident) {
	store := filepath.Join(g.State, "remit", "checkpoints")
	for _, agent := range []string{"kernel", "bound"} {
		reader := g.chat(t, agent)
		g.write(t, g.Workspace(agent), "to-read.txt", "a text to read")
		wantIn(t, reader.read("to-read.txt"), "a text to read")
		wantIn(t, reader.call("write", object{"path": filepath.Join(g.Home, "library", "a"), "content": "x"}), "remit grant")
		g.endChat(t, reader.Puppet)
	}
	if _, err := os.Stat(store); err == nil {
		t.Error("turns that only read have made a store")
	}

	lister := g.chat(t, "kernel")
	wantIn(t, lister.sh("ls; git status --short"), "README")
	lister.sh("echo for now > scratch; rm scratch")
	g.endChat(t, lister.Puppet)
	if runs := g.runs(t); len(runs) > 0 {
		t.Errorf("turns that changed nothing have left %+v", runs)
	}
	_, err := os.Stat(store)
	check(t, err)
}

func testAReaderIsNotBlamed(t *testing.T, g incident) {
	folder, long := g.Workspace(livegateway.Worker), g.newPause(t, livegateway.Worker)
	card, reader := g.work(t, gateway.Write, livegateway.Worker)
	bound, free := g.chat(t, "bound"), g.chat(t, "free")
	wantIn(t, reader.sh("cat README"), "the first text")
	bound.write(filepath.Join(folder, ".github/CODEOWNERS"), "* @bound")
	free.write(filepath.Join(folder, "free-between"), "x")
	free.sh("echo x > " + filepath.Join(folder, "free-command"))

	reader.hold(long, "cat README", "cat README")
	bound.write(filepath.Join(folder, "bound-during"), "x")
	free.write(filepath.Join(folder, "free-during"), "x")
	reader.resume(long)

	read, wrote := card.finish(t), g.finishChat(t, bound.Puppet)
	read.wantExactly(t)
	wrote.wantExactly(t, folder+"/.github/CODEOWNERS added by tool", folder+"/bound-during added by tool")
	wantSame(t, "those who wrote CODEOWNERS", g.whoChanged(t, folder, ".github/CODEOWNERS"), wrote.ID)
	wantSame(t, "those who wrote the unbound agent's file", g.whoChanged(t, folder, "free-during"))

	// The card's authority has every agent's workspace, of which its container mounts one.
	wantIn(t, g.remit(t, 0, nil, "workboard", "show", card.card, "--json"), g.Workspace("builder"))
	wantSame(t, "its roots", read.Authority.Roots, folder)
	wantSame(t, "the folders that it could write", read.Bounds.Write, folder)
	if read.Bounds.By != "container" || read.Trigger != "card" || wrote.Bounds.By != "plugin" {
		t.Errorf("the worker's run is %+v, and the chat's %+v", read, wrote)
	}
}

// Nothing can tell which of two commands wrote a file, and one of them has no run to name.
func testAnUnrecordedCommandLeavesADoubt(t *testing.T, g incident) {
	long := g.newPause(t, livegateway.Worker)
	card, reader := g.work(t, gateway.Write, livegateway.Worker)
	reader.hold(long, "true", "true")
	g.chat(t, "free").sh("echo x > " + filepath.Join(card.folder, "doubtful"))
	reader.resume(long)
	if run := card.finish(t); len(run.Changed) > 0 && len(run.Uncertain) == 0 {
		t.Errorf("the reader is blamed with no doubt: %+v", run)
	}
}

func testTheOperatorsEditIsNotTheRuns(t *testing.T, g incident) {
	folder, chat := g.Workspace("kernel"), g.chat(t, "kernel")
	g.write(t, folder, "both.txt", "before\n")
	chat.sh("echo one > first.txt")
	g.write(t, folder, "operator.txt", "the operator's\n")
	g.write(t, folder, "both.txt", "the operator's\n")
	chat.sh("echo the agent >> both.txt")
	g.write(t, folder, "last.txt", "the operator's\n")
	run := g.finishChat(t, chat.Puppet)
	run.wantExactly(t, "first.txt added by command", "both.txt changed by command")

	g.undo(t, 0, run)
	wantFile(t, filepath.Join(folder, "first.txt"), "")
	for _, name := range []string{"operator.txt", "both.txt", "last.txt"} {
		wantFile(t, filepath.Join(folder, name), "the operator's")
	}
}

func testTwoCommandsAtOnce(t *testing.T, g incident) {
	long, shared := g.newPause(t, "kernel"), filepath.Join(g.notes, "shared.txt")
	waiting, writing := g.chat(t, "kernel"), g.chat(t, "twin")
	waiting.hold(long, "echo x > kernels.txt", "true")
	writing.sh("echo x | tee twins.txt " + shared)
	waiting.resume(long)

	// Neither could write the other's workspace.
	first, second := g.finishChat(t, waiting.Puppet), g.finishChat(t, writing.Puppet)
	first.wantChanges(t, "kernels.txt added by command", shared+" added by command or "+second.RunID)
	second.wantChanges(t, "twins.txt added by command", shared+" added by command or "+first.RunID)
	wantSame(t, "those who may have written it", g.whoChanged(t, g.notes, "shared.txt"), first.ID, second.ID)
}

func testACommandOnTheHost(t *testing.T, g incident) {
	card, run := g.work(t, gateway.Admin, "free")
	run.sh("echo x | tee here.txt " + filepath.Join(g.Home, "elsewhere.txt"))
	wantFile(t, filepath.Join(g.Home, "elsewhere.txt"), "x")
	listed := card.finish(t)
	listed.wantChanges(t, "here.txt added by command")
	if len(listed.Uncertain) == 0 || listed.Bounds.By != "nothing" || !slices.Contains(listed.Bounds.Write, "/") {
		t.Errorf("the run does not say that it could write anywhere: %+v", listed)
	}

	var found struct{ Unwatched []struct{ ID string } }
	g.remit(t, 0, &found, "runs", "--json", "--path", filepath.Join(g.Home, "elsewhere.txt"))
	if !slices.Contains(found.Unwatched, struct{ ID string }{listed.ID}) {
		t.Errorf("those who could have written there are %+v", found.Unwatched)
	}
}
