//go:build e2e && linux

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// The steps share one Gateway for each release in REMIT_TEST_RELEASES. It is an ordinary user's, has no Docker, and
// runs before its one agent is confined. Each step begins with the usual grants, and may change them.
func TestTheKernelHoldsAConfinedAgent(t *testing.T) {
	t.Parallel()
	for version := range strings.FieldsSeq(cmp.Or(os.Getenv("REMIT_TEST_RELEASES"), latest)) {
		t.Run(version, func(t *testing.T) {
			g := newConfined(t, version)
			g.Start(t)
			t.Run("confine", func(t *testing.T) { testConfining(t, g) })
			if g.firstGrants == "" {
				t.Fatal("the agent was not confined")
			}
			for _, step := range []struct {
				name string
				run  func(*testing.T, *confined)
			}{
				{"commands", testCommandsAtTheWall},
				{"file tools", testFileToolsAtTheWall},
				{"the record", testAWriteIsRecordedExactly},
				{"a private tmp", testAPrivateTmp},
				{"terminals and the background", testTerminalsAndTheBackground},
				{"a timeout and an abort", testATimeoutAndAnAbort},
				{"git", testWorkInGit},
				{"builds", testBuilds},
				{"skills", testSkills},
				{"a subagent", testASubagentsAttachment},
				{"cards", testCardsOfAConfinedAgent},
				{"no bubblewrap", testWithoutBubblewrap},
				{"the whole home", testReadingTheWholeHome},
				{"the network and sockets", testTheNetworkAndSockets},
				{"a withdrawn grant", testAWithdrawnGrant},
			} {
				t.Run(step.name, func(t *testing.T) {
					g.grant(t, usualEntry)
					step.run(t, g)
				})
			}
			t.Run("undo", func(t *testing.T) { testUndoingIt(t, g) })
		})
	}
}

// confined is an installation with the agent main, and the files of testdata/confine-home.txtar.
type confined struct {
	enforced
	workspace string
	// bubblewrap is the file that the container has in place of the system's.
	bubblewrap string

	// What there was before remit confine, and the grants that it wrote.
	configBefore, firstGrants string
	toolsBefore               []string
}

const (
	usualEntry    = `read: ["~/library", "~/sdk"], write: "~/notes"`
	gatewaySecret = "hidden variable"
)

func newConfined(t *testing.T, version string) *confined {
	testenv.Bubblewrap(t)
	for _, program := range []string{"/usr/bin/cc", "/usr/bin/git", "/usr/bin/make", "/usr/bin/python3"} {
		testenv.Program(t, program)
	}
	own := testenv.Root(t)
	g := &confined{bubblewrap: filepath.Join(own, "bwrap")}
	check(t, exec.Command("cp", "/usr/bin/bwrap", g.bubblewrap).Run())
	check(t, os.Link(g.bubblewrap, g.bubblewrap+"2"))
	goRoot := strings.TrimSpace(testenv.Run(t, exec.Command("go", "env", "GOROOT")).Stdout)
	g.Gateway = livegateway.New(t, livegateway.Options{
		Release: version, LikeAHost: true,
		Mounts:     map[string]string{g.bubblewrap: "/usr/bin/bwrap", g.bubblewrap + "2": "/bin/bwrap"},
		HomeMounts: map[string]string{goRoot: "sdk/go", filepath.Dir(filepath.Dir(livegateway.Node())): "sdk/node"},
		Env:        []string{"DOOR_CODE=" + gatewaySecret, "DOCKER_HOST=unix:///run/no-engine.sock"},
	})
	g.workspace = filepath.Join(g.State, "workspace")

	home, err := txtar.ParseFile(filepath.Join("testdata", "confine-home.txtar"))
	check(t, err)
	for _, file := range home.Files {
		g.WriteFile(t, g.home(file.Name), string(file.Data), 0o700)
	}
	g.onTheHost(t, "git init --quiet --initial-branch=main && git add . && git commit --quiet --message=First")
	g.Set(t, "agents.entries", object{"main": object{"workspace": g.workspace}})
	// OpenClaw puts /usr/bin at the front of its PATH, and that may have a Node of its own.
	g.Set(t, "tools.exec.pathPrepend", []string{g.home("sdk/node/bin")})
	g.Set(t, "tools.exec.applyPatch.workspaceOnly", false)
	g.Set(t, "tools.alsoAllow", []string{"workboard_complete"}) // which 2026.7.1 gives to no worker unasked
	g.Set(t, "tools.sessions_spawn.attachments.enabled", true)
	return g
}

func (g *confined) home(name string) string { return filepath.Join(g.Home, name) }

func (g *confined) grantsFile() string { return filepath.Join(g.State, "remit", "grants.json5") }

// grant replaces the agent's entry, and waits the second within which that must take effect.
func (g *confined) grant(t *testing.T, entry string) {
	t.Helper()
	if text := grantsWith(entry); textOf(g.grantsFile()) != text {
		g.WriteFile(t, g.grantsFile(), text, 0o600)
		time.Sleep(time.Second)
	}
}

func grantsWith(entry string) string {
	return fmt.Sprintf(`{version: 1, never: "~/prod", agents: {main: {%s}}}`, entry)
}

// onTheHost runs a script in the workspace as the Gateway's user, with no sandbox.
func (g *confined) onTheHost(t *testing.T, script string) string {
	t.Helper()
	return g.shellIn(t, g.workspace, script)
}

func (g enforced) shellIn(t *testing.T, folder, script string) string {
	t.Helper()
	result := testenv.Run(t, g.Command(t, "sh", "-c", `cd "$0" && `+script, folder))
	if result.Exit != 0 {
		t.Fatalf("%s: %+v", script, result)
	}
	return result.Stdout
}

// textOf is empty for a file that is absent.
func textOf(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// session is a run whose results are plain text.
type session struct {
	*livegateway.Puppet
	t *testing.T
}

// steer ends the run with the step.
func steer(t *testing.T, run *livegateway.Puppet) session {
	t.Cleanup(func() { run.End(t) })
	return session{run, t}
}

func (g *confined) chat(t *testing.T) session {
	t.Helper()
	return steer(t, g.Talk(t, "main"))
}

func (s session) call(tool string, arguments object) string {
	s.t.Helper()
	s.Begin(s.t, tool, arguments)
	return s.result()
}

func (s session) result() string {
	s.t.Helper()
	result := s.Result(s.t)
	_ = json.Unmarshal([]byte(result), &result) // a list of parts stays as it is
	return result
}

// waitingFor gives the arguments of an exec call that waits as long as OpenClaw lets it.
func waitingFor(script string) object { return object{"command": script, "yieldMs": 120_000} }

func (s session) sh(script string) string {
	s.t.Helper()
	result := s.call("exec", waitingFor(script))
	if found := backgrounded.FindStringSubmatch(result); found != nil {
		return s.awaitExit(found[1])
	}
	return result
}

func (s session) read(path string) string {
	s.t.Helper()
	return s.call("read", object{"path": path})
}

func wantNotIn(t *testing.T, result string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(result, text) {
			t.Errorf("the result has %q: %s", text, result)
		}
	}
}

// wantFile checks what the host has. No text stands for no file.
func wantFile(t *testing.T, path, text string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if strings.TrimSpace(string(got)) != text || (err != nil) != (text == "") {
		t.Errorf("%s has %q (%v), want %q", path, got, err, text)
	}
}
