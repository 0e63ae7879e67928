package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
)

// OpenClaw runs the CLI of a real release on a state directory and returns its trimmed stdout.
// The command has to succeed.
func OpenClaw(t testing.TB, stateDir, version string, args ...string) string {
	t.Helper()
	return output(t, OpenClawCommand(t, stateDir, version, args...))
}

// OpenClawCommand is the command that [OpenClaw] runs, for use with [Run] where it may fail.
// It sees only its own loopback and no engine, and its HOME is [Home].
func OpenClawCommand(t testing.TB, stateDir, version string, args ...string) *exec.Cmd {
	t.Helper()
	NeedOpenClaw(t, version)
	Home(t, stateDir)
	cmd := openClawScript(append([]string{"run", stateDir, version}, args...)...)
	cmd.Env = append(cmd.Env, "REMIT_OPENCLAW_DOCKER_HOST=", "REMIT_OPENCLAW_PORT="+strconv.Itoa(FreePort(t)))
	return cmd
}

// OpenClawTools gives the tools of a real release, as JSON.
func OpenClawTools(t testing.TB, version string) string {
	t.Helper()
	NeedOpenClaw(t, version)
	return output(t, openClawScript("tools", version))
}

// NeedOpenClaw is [Need] for a release, for a test that would do slow work before running it.
func NeedOpenClaw(t testing.TB, version string) {
	t.Helper()
	Need(t, runtime.GOOS == "linux", "Linux, to run OpenClaw in a network namespace")
	problem, err := openClawScript("ready", version).CombinedOutput()
	Need(t, err == nil, "OpenClaw "+version+": "+string(problem))
}

// Home returns the home folder that goes with a state directory, and removes it after the test.
func Home(t testing.TB, stateDir string) string {
	t.Helper()
	home := filepath.Clean(stateDir) + ".home"
	must(t, os.MkdirAll(home, 0o700))
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	return home
}

func openClawScript(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(moduleRoot, "scripts", "openclaw"), args...)
	cmd.Env = slices.Clone(startEnv) // the releases are cached under the real HOME
	return cmd
}
