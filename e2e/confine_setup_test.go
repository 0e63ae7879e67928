//go:build e2e && linux

package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// whereAmI prints the diary and the Gateway's secret on the host, and neither in a sandbox.
func (g *confined) whereAmI() string {
	return `cat own.txt ` + g.home("diary/today.txt") + `; echo "$DOOR_CODE"`
}

func testConfining(t *testing.T, g *confined) {
	free := g.chat(t)
	g.toolsBefore = free.Tools(t)
	wantIn(t, free.sh(g.whereAmI()), "own text", "private diary", gatewaySecret)
	free.End(t)
	g.configBefore = textOf(g.ConfigPath())

	restore := g.removeBubblewrap(t)
	refused := g.Remit(t, "confine", "main", "--yes")
	wantIn(t, refused.Stdout+refused.Stderr, "bubblewrap was not found")
	if refused.Exit == 0 || textOf(g.ConfigPath()) != g.configBefore || textOf(g.grantsFile()) != "" {
		t.Fatalf("with no bubblewrap, it succeeded or changed something: %+v", refused)
	}
	restore()

	plan := g.remit(t, 0, nil, "confine", "main", "--yes")
	wantIn(t, plan, "--read "+g.home("sdk/go"))
	g.firstGrants = textOf(g.grantsFile())
	if restart := strings.Contains(plan, "Restart the Gateway"); restart == release.Known(g.Release).LoadsPluginsLive {
		t.Errorf("it asks for a restart: %t", restart)
	}
	g.restartIfOld(t)
	g.awaitPlugin(t, "enforce", true)
	chat := g.awaitChat(t, func(seen string) bool { return !strings.Contains(seen, "private diary") })
	g.wantStatus(t, 0, "in force")
	wantIn(t, chat.sh("python3 fetch.py "+g.Publish("it still has the network")), "it still has the network")

	tools := chat.Tools(t)
	for _, tool := range g.toolsBefore {
		named := regexp.MustCompile(`loses [\w, ]*\b` + tool + `\b`).MatchString(plan)
		if named == slices.Contains(tools, tool) {
			t.Errorf("the plan says that %s goes: %t; the agent now has %q", tool, named, tools)
		}
	}
	for _, tool := range tools {
		named := regexp.MustCompile(`gains [\w, ]*\b` + tool + `\b`).MatchString(plan)
		if named == slices.Contains(g.toolsBefore, tool) {
			t.Errorf("the plan says that it gains %s: %t; the agent had %q", tool, named, g.toolsBefore)
		}
	}
	for _, tool := range []string{"exec", "process", "read", "write", "edit", "message", "web_fetch", "sessions_spawn"} {
		if !slices.Contains(tools, tool) {
			t.Errorf("the agent lacks %s among %q", tool, tools)
		}
	}
}

func (g *confined) restartIfOld(t *testing.T) {
	t.Helper()
	if !release.Known(g.Release).LoadsPluginsLive {
		g.Stop(t)
		g.Start(t)
	}
}

// awaitChat waits for the Gateway to take up a change, as shown by what a new chat's command sees.
func (g *confined) awaitChat(t *testing.T, changed func(seen string) bool) (chat session) {
	t.Helper()
	patience := 30 * time.Second
	livegateway.Await(t, "a chat under the new config", func() bool {
		chat = g.chat(t)
		if !chat.Asks(patience) { // the Gateway may drop a run that begins while it reloads, or be slow
			patience *= 3
			chat.End(t)
			return false
		}
		seen := chat.sh(g.whereAmI())
		if strings.Contains(seen, "own text") && changed(seen) {
			return true
		}
		t.Log(seen)
		chat.End(t)
		return false
	})
	return chat
}

func (g *confined) removeBubblewrap(t *testing.T) (restore func()) {
	t.Helper()
	check(t, os.Chmod(g.bubblewrap, 0o644))
	restore = func() { check(t, os.Chmod(g.bubblewrap, 0o755)) }
	t.Cleanup(restore)
	return restore
}

func testWithoutBubblewrap(t *testing.T, g *confined) {
	restore := g.removeBubblewrap(t)
	chat, mark := g.chat(t), g.home("notes/ran")
	wantIn(t, chat.sh("echo yes > "+mark), "bubblewrap was not found")
	wantFile(t, mark, "")
	g.wantStatus(t, 1, "bubblewrap was not found")

	restore()
	chat.sh("echo yes > " + mark)
	wantFile(t, mark, "yes")
}

func testUndoingIt(t *testing.T, g *confined) {
	confinedConfig := textOf(g.ConfigPath())
	wantIn(t, g.remit(t, 1, nil, "plugin", "uninstall", "--yes"), "confine --undo main")
	if textOf(g.ConfigPath()) != confinedConfig {
		t.Error("the refused uninstall changed the config")
	}
	held := g.chat(t)
	wantIn(t, held.sh(g.whereAmI()), "own text", "outside this agent's grants")
	held.End(t)

	g.WriteFile(t, g.grantsFile(), g.firstGrants, 0o600)
	g.remit(t, 0, nil, "confine", "main", "--undo", "--yes")
	if now := textOf(g.ConfigPath()); strings.TrimSpace(now) != strings.TrimSpace(g.configBefore) {
		t.Errorf("the config was\n%s\nand is\n%s", g.configBefore, now)
	}
	wantFile(t, g.grantsFile(), "")
	g.restartIfOld(t)
	livegateway.Await(t, "the plugin to go", func() bool {
		client, err := gateway.Dial(t.Context(), g.Endpoint(), gateway.Read)
		if err != nil {
			return false
		}
		defer client.Close()
		return !client.Has("remit.status")
	})
	free := g.awaitChat(t, func(seen string) bool { return strings.Contains(seen, "private diary") })
	if tools := free.Tools(t); !slices.Equal(tools, g.toolsBefore) {
		t.Errorf("the agent had %q, and has %q", g.toolsBefore, tools)
	}
}
