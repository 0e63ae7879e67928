//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// listedRun is a run as remit runs --json gives it.
type listedRun struct {
	ID, RunID, CardID, Agent, SessionKey string
	Trigger, SentBy, Job, Undoes         string
	Mode, EndedAt                        string
	Background                           bool
	Authority                            struct{ Roots []string }
	Bounds                               struct {
		By          string
		Write, Read []string
	}
	Changed []struct {
		Path, Change, By, CannotUndo string
		Also                         []string
	}
	Commits   []struct{ ID, Branch string }
	Branches  []struct{ Name, Change string }
	Uncertain []string
}

// changes has a line for each, such as "a.txt added by tool".
func (r listedRun) changes() (lines []string) {
	for _, change := range r.Changed {
		line := change.Path + " " + change.Change + " by " + change.By
		if len(change.Also) > 0 {
			line += " or " + strings.Join(change.Also, ", ")
		}
		if change.CannotUndo != "" {
			line += " for good: " + change.CannotUndo
		}
		lines = append(lines, line)
	}
	return lines
}

func (r listedRun) wantChanges(t *testing.T, want ...string) {
	t.Helper()
	wantSame(t, "the changes of "+r.Agent, r.changes(), want...)
}

// wantExactly also wants the run to have no doubt about them.
func (r listedRun) wantExactly(t *testing.T, want ...string) {
	t.Helper()
	r.wantChanges(t, want...)
	wantSame(t, "the doubts of "+r.Agent, r.Uncertain)
}

// wantSame ignores the order.
func wantSame(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s are\n%q, want\n%q", what, got, want)
	}
}

func (g enforced) runs(t *testing.T, filter ...string) []listedRun {
	t.Helper()
	var listing struct{ Runs []listedRun }
	g.remit(t, 0, &listing, append([]string{"runs", "--json", "--limit=0"}, filter...)...)
	return listing.Runs
}

// runsIn gives those of a session, whose key OpenClaw has put into lower case.
func (g enforced) runsIn(t *testing.T, sessionKey string) []listedRun {
	t.Helper()
	return slices.DeleteFunc(g.runs(t), func(run listedRun) bool { return !strings.EqualFold(run.SessionKey, sessionKey) })
}

// awaitEnded gives the newest run that fits the filter, once there is one and it has ended.
func (g enforced) awaitEnded(t *testing.T, filter ...string) listedRun {
	t.Helper()
	var runs []listedRun
	livegateway.Await(t, "an ended run of "+strings.Join(filter, " "), func() bool {
		runs = g.runs(t, filter...)
		return len(runs) > 0 && runs[0].EndedAt != ""
	})
	return runs[0]
}

// finishChat ends a turn that has changed something, and gives its run.
func (g enforced) finishChat(t *testing.T, chat *livegateway.Puppet) listedRun {
	t.Helper()
	runs := g.endChat(t, chat)
	if len(runs) != 1 {
		t.Fatalf("the turn has left the runs %+v", runs)
	}
	return runs[0]
}

// endChat gives the runs that a turn has left.
func (g enforced) endChat(t *testing.T, chat *livegateway.Puppet) (runs []listedRun) {
	t.Helper()
	chat.End(t)
	g.AwaitRun(t, chat.Marker)
	livegateway.Await(t, "remit to hear of the turn's end", func() bool {
		runs = g.runsIn(t, chat.Session)
		return len(runs) == 0 || runs[0].EndedAt != ""
	})
	return runs
}

// finish completes the card, and gives its run.
func (w worker) finish(t *testing.T) listedRun {
	t.Helper()
	w.wantCompleted(t)
	w.AwaitRun(t, w.Card(t, w.card).RunID)
	return w.awaitEnded(t, w.card)
}

// killResident ends the plugin's remit process as a crash would.
func (g enforced) killResident(t *testing.T) {
	t.Helper()
	check(t, g.Command(t, "sh", "-c", "kill -KILL "+strings.Join(g.Residents(t), " ")).Run())
}

// wantAWorkersCommandRecorded shows that a release tells the start and the end of a call. It wants
// a sound Docker worker.
func (g enforced) wantAWorkersCommandRecorded(t *testing.T) {
	t.Helper()
	card, folder := g.CreateCard(t, gateway.Write, livegateway.Worker, nil), g.Workspace(livegateway.Worker)
	w := worker{g, g.Model.Puppet("Card id: " + card), card, folder}
	defer w.End(t)
	g.asWrite(t)
	w.want(t, "", "exec", object{"command": "echo made > by-the-worker"})
	check(t, os.WriteFile(filepath.Join(folder, "by-the-operator"), []byte("made"), 0o644))
	w.finish(t).wantExactly(t, "by-the-worker added by command")
}
