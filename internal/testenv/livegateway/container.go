package livegateway

import (
	"bufio"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

//go:embed relay.mts
var relaySource []byte

const (
	image     = "openclaw-sandbox:bookworm-slim"
	modelPort = 1025 // inside the container; below the range of testenv.FreePort
)

// runContainer starts the container, which holds only the relay until the Gateway is started.
func (g *Gateway) runContainer(t testing.TB, options Options) {
	t.Helper()
	must(t, os.WriteFile(g.path("relay.mts"), relaySource, 0o600))
	g.Own(t, g.Root)
	args := append([]string{
		"run", "--interactive", "--rm", "--pull=never", "--network=none", "--name=" + g.name, "--workdir=" + g.Home,
	}, g.userArguments(t)...)
	if options.LikeAHost {
		// Docker's defaults forbid user namespaces and a new /proc, and leave nobody to reap a sandbox's orphans.
		args = append(args, "--init", "--security-opt=seccomp=unconfined", "--security-opt=apparmor=unconfined",
			"--security-opt=systempaths=unconfined")
	}
	for _, volume := range g.volumes(t, options) {
		args = append(args, "--volume="+volume)
	}
	for _, variable := range append(g.containerEnviron(t, options), options.Env...) {
		args = append(args, "--env="+variable)
	}
	cmd := g.docker(t, append(args, image, Node(), g.path("relay.mts"),
		g.path("gateway.sock"), strconv.Itoa(g.Port), strconv.Itoa(modelPort), g.path("model.sock"))...)

	var stderr strings.Builder
	cmd.Stderr = &stderr
	lifeline, err := cmd.StdinPipe() // closes even if the test is killed
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	if !bufio.NewScanner(stdout).Scan() {
		t.Fatalf("the Gateway's container did not start: %v\n%s", cmd.Wait(), &stderr)
	}
	t.Cleanup(func() {
		_ = lifeline.Close()
		_ = cmd.Wait() // returns once the container has been removed
		if g.process != nil {
			g.process.wait()
		}
		if sandboxes := g.Sandboxes(t); len(sandboxes) > 0 {
			testenv.Docker(t, append([]string{"rm", "--force", "--volumes"}, sandboxes...)...)
		}
	})
}

func (g *Gateway) volumes(t testing.TB, options Options) []string {
	t.Helper()
	must(t, os.MkdirAll(g.compileCache(), 0o755))
	must(t, os.Chown(g.compileCache(), g.user.uid, g.user.gid))
	volumes := []string{testenv.Program(t, "docker") + ":/opt/bin/docker:ro"}
	for _, path := range []string{g.Root, engineSocket(t), g.compileCache()} {
		volumes = append(volumes, path+":"+path)
	}
	// The image is only busybox, so the C library and Git are the host's.
	system := []string{releases, "/usr", "/lib", "/lib64"}
	if options.LikeAHost {
		system = append(system, "/bin", "/etc/alternatives", "/etc/ld.so.cache")
		volumes = append(volumes, g.userVolumes(t)...)
	} else {
		system = append(system, "/etc/passwd")
	}
	for _, path := range system {
		if _, err := os.Stat(path); err == nil {
			volumes = append(volumes, path+":"+path+":ro")
		}
	}
	for host, inside := range options.Mounts {
		volumes = append(volumes, host+":"+inside)
	}
	for host, inHome := range options.HomeMounts {
		g.Mkdir(t, filepath.Join(g.Home, inHome))
		volumes = append(volumes, host+":"+filepath.Join(g.Home, inHome)+":ro")
	}
	return volumes
}

func engineSocket(t testing.TB) string {
	t.Helper()
	socket, isSocket := strings.CutPrefix(testenv.Engine(t), "unix://")
	testenv.Need(t, isSocket, "an engine on a Unix socket")
	return socket
}

func (g *Gateway) containerEnviron(t testing.TB, options Options) []string {
	t.Helper()
	path := []string{"/opt/bin"}
	for _, inHome := range slices.Sorted(maps.Values(options.HomeMounts)) {
		path = append(path, filepath.Join(g.Home, inHome, "bin"))
	}
	path = append(path, filepath.Dir(Node()), "/usr/bin", "/bin")
	environ := append(g.Environ(t), "PATH="+strings.Join(path, ":"), "NODE_COMPILE_CACHE="+g.compileCache(),
		"NODE_NO_WARNINGS=1", "NO_COLOR=1", "DO_NOT_TRACK=1", "npm_config_offline=true",
		"OPENCLAW_SERVICE_REPAIR_POLICY=external")
	switches := []string{"DISABLE_BONJOUR", "NO_AUTO_UPDATE", "NO_RESPAWN", "SKIP_GMAIL_WATCHER", "SKIP_CANVAS_HOST"}
	if !options.Services {
		switches = append(switches, "SKIP_CHANNELS", "SKIP_CRON")
	}
	for _, name := range switches {
		environ = append(environ, "OPENCLAW_"+name+"=1")
	}
	return environ
}

// compileCache outlasts the test. Only the user who has filled one can read it.
func (g *Gateway) compileCache() string {
	if g.user.uid != os.Getuid() {
		return filepath.Join(releases, fmt.Sprint("compile-cache-", g.user.uid))
	}
	return filepath.Join(releases, "compile-cache")
}

func (g *Gateway) docker(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "docker"), args...)
	cmd.Env = g.Environ(t)
	return cmd
}
