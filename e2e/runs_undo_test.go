//go:build e2e && linux

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func (g enforced) undo(t *testing.T, exit int, run listedRun) string {
	t.Helper()
	return g.remit(t, exit, nil, "runs", "undo", run.RunID, "--yes")
}

func (g enforced) diff(t *testing.T, run listedRun, flags ...string) string {
	t.Helper()
	return g.remit(t, 0, nil, append([]string{"runs", "diff", run.RunID}, flags...)...)
}

// treeOf has a line for all that is in the folders, but for what Git and OpenClaw keep there.
func treeOf(t *testing.T, folders ...string) (lines []string) {
	t.Helper()
	describe := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" || entry.Name() == ".openclaw" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = textOf(path)
		}
		lines = append(lines, fmt.Sprintf("%s %s %q", path, info.Mode(), content))
		return nil
	}
	for _, folder := range folders {
		check(t, filepath.WalkDir(folder, describe))
	}
	return lines
}

func wantTree(t *testing.T, want []string, folders ...string) {
	t.Helper()
	got := treeOf(t, folders...)
	without := func(lines, others []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
	}
	wantSame(t, "the files that differ", without(got, want), without(want, got)...)
}

func testWhatARunDestroyedComesBack(t *testing.T, g incident) {
	const oldKey, newKey = "API_KEY=first-value", "API_KEY=second-value"
	folder := g.Workspace(livegateway.Worker)
	g.WriteFile(t, filepath.Join(folder, ".env"), oldKey+"\n", 0o600)
	g.write(t, folder, "notes/mon day.md", "an untracked note\n")
	g.write(t, folder, "run.sh", "true\n")
	g.operate(t, livegateway.Worker, "ln -s README link")
	before := treeOf(t, folder)

	card, vandal := g.work(t, gateway.Write, livegateway.Worker)
	vandal.sh("rm -r notes; echo " + newKey + " > .env; echo a second line >> README")
	vandal.sh("chmod +x run.sh; rm link; mkdir link; echo x > link/inner")
	run := card.finish(t)
	after := treeOf(t, folder)
	run.wantExactly(t, ".env changed by command", "notes/mon day.md removed by command", "README changed by command",
		"run.sh changed by command", "link changed by command", "link/inner added by command")

	diff := g.diff(t, run)
	wantIn(t, diff, "-an untracked note\n", " the first text\n+a second line\n", ".env")
	wantNotIn(t, diff, oldKey, newKey)
	wantIn(t, g.diff(t, run, "--show-secrets"), "-"+oldKey, "+"+newKey)
	for _, args := range [][]string{{"runs"}, {"runs", "--json"}, {"audit", "--json"}, {"metrics"}, {"decisions"}} {
		wantNotIn(t, g.Remit(t, args...).Stdout, oldKey, newKey, "an untracked note", "a second line")
	}

	wantIn(t, g.remit(t, 1, nil, "runs", "undo", run.RunID), ".env", "mon day.md")
	wantTree(t, after, folder)
	g.undo(t, 0, run)
	wantTree(t, before, folder)

	undoing := g.runs(t, "--path", filepath.Join(folder, ".env"))[0]
	if undoing.Trigger != "undo" || undoing.Undoes != run.ID {
		t.Fatalf("the last to change the file is %+v", undoing)
	}
	g.undo(t, 0, undoing)
	wantTree(t, after, folder)
}

func testAnUndoLeavesLaterWork(t *testing.T, g incident) {
	folder, chat := g.Workspace("twin"), g.chat(t, "twin")
	chat.sh("echo x | tee reworked.txt untouched.txt")
	run := g.finishChat(t, chat.Puppet)
	g.write(t, folder, "reworked.txt", "later work")

	// Another run is at work in the folder, and then is not.
	long, busy := g.newPause(t, "twin"), g.chat(t, "twin")
	busy.hold(long, "true", "true")
	g.wantUndoRefused(t, run, folder)
	busy.resume(long)
	g.endChat(t, busy.Puppet)

	wantIn(t, g.undo(t, 1, run), "reworked.txt")
	wantFile(t, filepath.Join(folder, "reworked.txt"), "later work")
	wantFile(t, filepath.Join(folder, "untouched.txt"), "")
}

func (g incident) wantUndoRefused(t *testing.T, run listedRun, folder string) {
	t.Helper()
	before := treeOf(t, folder)
	if result := g.Remit(t, "runs", "undo", run.RunID, "--yes"); result.Exit == 0 {
		t.Errorf("the undo was not refused: %+v", result)
	}
	wantTree(t, before, folder)
}

// cutShort has a confined command destroy a file, and ends something while it still runs.
func (g incident) cutShort(t *testing.T, kill func(chat session)) {
	t.Helper()
	folder, long := g.Workspace("kernel"), g.newPause(t, "kernel")
	g.write(t, folder, "precious.txt", "the only copy")
	before, chat := treeOf(t, folder), g.chat(t, "kernel")
	chat.write("first-call.txt", "x")
	chat.hold(long, "rm precious.txt; echo x > half-done.txt", "true")
	kill(chat)
	livegateway.Await(t, "the end of the command", func() bool {
		_, err := long.writer.WriteString("\n") // it fails once nobody reads
		return err != nil
	})

	runs := g.runsIn(t, chat.Session)
	if len(runs) != 1 {
		t.Fatalf("the turn has left the runs %+v", runs)
	}
	runs[0].wantChanges(t,
		"first-call.txt added by tool", "precious.txt removed by command", "half-done.txt added by command")
	wantIn(t, g.diff(t, runs[0]), "-the only copy")
	g.undo(t, 0, runs[0])
	wantTree(t, before, folder)
}

func testAnUndoAfterTheResidentsKill(t *testing.T, g incident) {
	g.cutShort(t, func(chat session) {
		g.killResident(t)
		chat.result()
		time.Sleep(time.Second) // the plugin starts no new process sooner
		wantIn(t, chat.sh("cat README"), "the first text")
		g.endChat(t, chat.Puppet)
	})
}

func testAnUndoAfterTheGatewaysKill(t *testing.T, g incident) {
	g.chatAfterReload(t, "kernel").End(t)
	g.cutShort(t, func(session) {
		g.Kill(t)
		livegateway.Await(t, "the end of the resident", func() bool { return len(g.Residents(t)) == 0 })
	})
}
