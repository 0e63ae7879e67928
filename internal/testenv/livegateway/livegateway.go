// Package livegateway runs a real OpenClaw Gateway for tests, with a mock model. Start with [New].
//
// The Gateway runs in a container of the test engine, with no network: where /.dockerenv exists,
// OpenClaw makes sandboxes only if it can inspect its own container. A start takes many seconds,
// so let one Gateway serve many subtests.
package livegateway

import (
	"cmp"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// Version is the release that runs unless [Options] names another.
const Version = "2026.9.6"

// Worker is the agent that every Gateway starts with.
const Worker = "worker"

// releases is the folder that scripts/openclaw installs into. It is found before a test can change HOME.
var releases = func() string {
	userCache, _ := os.UserCacheDir()
	return cmp.Or(os.Getenv("REMIT_OPENCLAW_CACHE"), filepath.Join(userCache, "openclaw-peer"))
}()

// Options are what cannot be changed once the container exists.
type Options struct {
	Release string            // empty for [Version]
	Mounts  map[string]string // more folders, from the engine's path to the Gateway's
	Env     []string          // more variables, as KEY=value
	// Services starts the channels and the scheduler, on which heartbeats depend too.
	Services bool
	// LikeAHost makes the container like somebody's own machine. The Gateway's user is not root, has its state in
	// ~/.openclaw, finds all of the system's programs, and can make sandboxes with bubblewrap. Give that user
	// what the test makes with [Gateway.WriteFile], [Gateway.Mkdir] or [Gateway.Own].
	LikeAHost bool
	// HomeMounts are toolchains, from the engine's path to one relative to the home. Their bin folders are on PATH.
	HomeMounts map[string]string
}

// Gateway is an installation and the container that its Gateway runs in.
type Gateway struct {
	Release string
	Root    string // holds all of its files, at the same path inside the container
	State   string
	Home    string
	Binary  string // its own copy of remit, made by the first call of Remit
	Port    int    // on loopback, inside the container and, while it runs, outside
	Token   string
	Model   *Model

	name    string // of the container; with a dash, the prefix of its sandboxes
	user    account
	process *process
}

// New prepares an installation whose one agent, [Worker], can take restricted cards. It does not
// start the Gateway. All of it is removed after the test, which shows the log if it has failed.
func New(t testing.TB, options Options) *Gateway {
	t.Helper()
	testenv.Engine(t)
	release := cmp.Or(options.Release, Version)
	testenv.NeedOpenClaw(t, release)
	root := testenv.Root(t)
	g := &Gateway{
		Release: release, Root: root, State: filepath.Join(root, "state"), Home: filepath.Join(root, "home"),
		Binary: filepath.Join(root, "bin", "remit"),
		Port:   testenv.FreePort(t), Token: rand.Text(), name: "remit-" + strings.ToLower(rand.Text()[:8]),
		user: accountFor(options),
	}
	if options.LikeAHost {
		g.State = filepath.Join(g.Home, ".openclaw")
	}
	for _, dir := range []string{g.State, filepath.Join(g.Home, "tmp"), g.path("")} {
		must(t, os.MkdirAll(dir, 0o700))
	}
	g.Model = serveModel(t, g.path("model.sock"))
	g.writeFirstConfig(t)
	g.runContainer(t, options)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the end of the Gateway's log:\n" + g.logTail())
		}
	})
	return g
}

// Remit runs the built remit in the Gateway's container, with the Gateway's environment.
func (g *Gateway) Remit(t testing.TB, args ...string) testenv.Result {
	t.Helper()
	if _, err := os.Stat(g.Binary); err != nil {
		program, err := os.ReadFile(testenv.Binary(t))
		must(t, err)
		g.WriteFile(t, g.Binary, string(program), 0o755)
	}
	return testenv.Run(t, g.Command(t, append([]string{g.Binary}, args...)...))
}

// OpenClaw runs OpenClaw's CLI in the Gateway's container.
func (g *Gateway) OpenClaw(t testing.TB, args ...string) testenv.Result {
	t.Helper()
	return testenv.Run(t, g.Command(t, append(g.openClaw(), args...)...))
}

// Command returns a command that runs in the Gateway's container. Its Stdin is passed on.
func (g *Gateway) Command(t testing.TB, argv ...string) *exec.Cmd {
	t.Helper()
	return g.docker(t, append([]string{"exec", "--interactive", g.name}, argv...)...)
}

// Environ is the environment in which a remit outside the container finds this installation,
// its engine and its Gateway. That remit cannot see the Gateway's process.
func (g *Gateway) Environ(t testing.TB) []string {
	t.Helper()
	return []string{
		"HOME=" + g.Home, "TMPDIR=" + filepath.Join(g.Home, "tmp"), "OPENCLAW_STATE_DIR=" + g.State,
		"DOCKER_HOST=" + testenv.Engine(t), "OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(g.Port),
	}
}

// Sandboxes lists the containers that the Gateway has made for its agents, by name.
func (g *Gateway) Sandboxes(t testing.TB) []string {
	t.Helper()
	return strings.Fields(testenv.Docker(t, "ps", "--all", "--format={{.Names}}", "--filter=name=^"+g.name+"-"))
}

// path names one of the harness's own files.
func (g *Gateway) path(name string) string { return filepath.Join(g.Root, "run", name) }

// Node is the program that runs every release.
func Node() string { return filepath.Join(releases, "node", "bin", "node") }

// Package is the folder of an installed release.
func Package(release string) string {
	return filepath.Join(releases, "i-"+release, "node_modules", "openclaw")
}

func (g *Gateway) openClaw() []string {
	return []string{Node(), filepath.Join(Package(g.Release), "openclaw.mjs")}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
