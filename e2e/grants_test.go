//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv/livegateway"
)

// The steps share one Gateway, whose agents have no sandbox. Each begins with the usual grants, and may change them.
// A step that needs more of the config gets it from newGranted.
func TestGrantsHoldInEverySession(t *testing.T) {
	t.Parallel()
	g := newGranted(t)
	g.Start(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T, granted)
	}{
		{"chat", testGrantsInAChat},
		{"channel", testGrantsInAChannel},
		{"cron", testGrantsInCron},
		{"heartbeat", testGrantsInAHeartbeat},
		{"subagent", testGrantsInASubagent},
		{"card", testGrantsOnACard},
		{"invoke", testGrantsOverHTTP},
		{"code mode", testGrantsInCodeMode},
		{"tool search", testGrantsInToolSearch},
		{"a lead and its team", testALeadAndItsTeam},
		{"a report to a parent", testAReportToAParent},
		{"a reply", testAReplyToAMessage},
		{"work for one who reaches more", testWorkForOneWhoReachesMore},
		{"unconfined", testWhatCannotBeBounded},
		{"a reply's attachments", testTheGapOfAReply},
		{"the refusal's line", testTheLineOfARefusal},
		{"changes", testChangesToTheGrants},
		{"the file is protected", testTheGrantsAreProtected},
		{"mistake", testAMistakeInTheGrants},
		{"broken binary", testGrantsWithoutRemit}, // last, because it restarts the Gateway
	} {
		t.Run(step.name, func(t *testing.T) {
			g.writeGrants(t, g.usualGrants())
			step.run(t, g)
		})
	}
}

// Each text is in one file, so a result shows which was read.
const ownText, sharedText, privateText = "text of its own", "text that is shared", "text that is private"

// granted has the bound agents "bound" and "coder", and the agents "free" and "kept". Of the two files outside their
// workspaces, the usual grants give only the shared one, to read.
type granted struct {
	enforced
	telegram        *livegateway.Telegram
	shared, private string
}

func newGranted(t *testing.T) granted {
	g := granted{enforced: enforced{livegateway.New(t, livegateway.Options{Services: true})}}
	g.shared, g.private = filepath.Join(g.Home, "shared", "a.txt"), filepath.Join(g.Home, "private things", "a.txt")
	writeText(t, g.shared, sharedText)
	writeText(t, g.private, privateText)
	for _, agent := range []string{"bound", "coder", "free", "kept"} {
		g.Set(t, "agents.entries."+agent, object{"workspace": g.AddAgent(t, agent)})
		writeText(t, filepath.Join(g.Workspace(agent), "own.txt"), ownText)
	}
	g.Set(t, "agents.entries."+livegateway.Worker, nil)
	g.Set(t, "agents.entries.coder.tools.codeMode", object{"enabled": true, "executor": "quickjs"})
	g.Set(t, "agents.entries.kept.tools.fs.workspaceOnly", true)
	g.Set(t, "agents.entries.bound.heartbeat", object{"every": "24h", "target": "none"})
	g.Set(t, "agents.defaults.subagents.allowAgents", []string{"*"})
	g.Set(t, "plugins.allow", []string{"workboard", "telegram", "code-mode-quickjs"})
	g.telegram = g.AddTelegram(t, "bound")
	g.remit(t, 0, nil, "plugin", "install", "--yes")
	return g
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func (g granted) grantsFile() string { return filepath.Join(g.State, "remit", "grants.json5") }

// usualGrants takes more entries, each with its comma. The first is on line 6.
func (g granted) usualGrants(more ...string) string {
	return fmt.Sprintf(`{
  version: 1,
  agents: {
    bound: {read: "~/shared"},
    coder: {read: "~/shared"},
    %s
  },
}`, strings.Join(more, "\n"))
}

// writeGrants waits the second within which a change must take effect.
func (g granted) writeGrants(t *testing.T, text string) {
	t.Helper()
	if old, _ := os.ReadFile(g.grantsFile()); string(old) != text {
		writeText(t, g.grantsFile(), text)
		time.Sleep(time.Second)
	}
}

// talk begins a chat, which ends with the step.
func (g granted) talk(t *testing.T, agent string) *livegateway.Puppet {
	t.Helper()
	chat := g.Talk(t, agent)
	t.Cleanup(func() { chat.End(t) })
	return chat
}

// wantIn checks that a result holds a text: a refusal's code, or what only an allowed call can give.
func wantIn(t *testing.T, result string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(result, text) {
			t.Errorf("the result lacks %q: %s", text, result)
		}
	}
}

// reader reads a file in some session, and gives the result.
type reader func(path string) string

func readerOf(t *testing.T, run *livegateway.Puppet) reader {
	return func(path string) string { return run.Do(t, "read", object{"path": path}) }
}

// wantJudged holds a bound agent to the usual grants. Relative paths show that remit knows the session's folder.
func (g granted) wantJudged(t *testing.T, read reader) {
	t.Helper()
	wantIn(t, read("own.txt"), ownText)
	wantIn(t, read(g.shared), sharedText)
	for _, path := range []string{g.private, "../../home/private things/a.txt"} {
		result := read(path)
		wantIn(t, result, "call.outside", "remit grant")
		if strings.Contains(result, privateText) {
			t.Errorf("%s was read", path)
		}
	}
}
