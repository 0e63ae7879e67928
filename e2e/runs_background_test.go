//go:build e2e && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// straggler is a script that writes once after its call has ended, and once after its run has.
type straggler struct {
	agent               string
	afterCall, afterRun *pause
}

func (g incident) newStraggler(t *testing.T, agent string) straggler {
	return straggler{agent, g.newPause(t, agent), g.newPause(t, agent)}
}

func (s straggler) script() string {
	return fmt.Sprintf("%s; echo x > after-call.txt; %s; echo x > after-run.txt", s.afterCall, s.afterRun)
}

// detached leaves it behind, in a way that OpenClaw does not know of.
func (s straggler) detached() string {
	return fmt.Sprintf("setsid sh -c '%s' </dev/null >/dev/null 2>&1 & echo left", s.script())
}

// wantFollowed wants a straggler that has been started, and the way to end its run.
func (g incident) wantFollowed(t *testing.T, s straggler, finish func() listedRun) {
	t.Helper()
	folder := g.Workspace(s.agent)
	s.afterCall.awaitReached(t)
	s.afterCall.end(t)
	s.afterRun.awaitReached(t)
	run := finish()
	run.wantChanges(t, "after-call.txt added by background")
	if !run.Background {
		t.Errorf("the run does not say that its process lives: %+v", run)
	}
	g.wantUndoRefused(t, run, folder)

	s.afterRun.end(t)
	livegateway.Await(t, "the end of the background process", func() bool {
		return textOf(filepath.Join(folder, "after-run.txt")) != "" && !g.runsIn(t, run.SessionKey)[0].Background
	})
	g.write(t, folder, "afterwards.txt", "the operator's")
	g.runsIn(t, run.SessionKey)[0].wantChanges(t,
		"after-call.txt added by background", "after-run.txt added by background")
	g.undo(t, 0, run)
	wantFile(t, filepath.Join(folder, "after-call.txt"), "")
	wantFile(t, filepath.Join(folder, "after-run.txt"), "")
	wantFile(t, filepath.Join(folder, "afterwards.txt"), "the operator's")
}

func testABackgroundProcessOnTheKernel(t *testing.T, g incident) {
	left, chat := g.newStraggler(t, "kernel"), g.chat(t, "kernel")
	chat.background(object{"command": left.script()})
	g.wantFollowed(t, left, func() listedRun { return g.finishChat(t, chat.Puppet) })
}

func testABackgroundProcessInDocker(t *testing.T, g incident) {
	left := g.newStraggler(t, livegateway.Worker)
	card, run := g.work(t, gateway.Write, livegateway.Worker)
	run.sh(left.detached())
	g.wantFollowed(t, left, func() listedRun { return card.finish(t) })
}

func testABackgroundProcessOnTheHost(t *testing.T, g incident) {
	left := g.newStraggler(t, "free")
	card, run := g.work(t, gateway.Admin, "free")
	run.sh(left.detached())
	g.wantFollowed(t, left, func() listedRun { return card.finish(t) })
}
