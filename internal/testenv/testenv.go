// Package testenv gives tests the real things that they run against: folders, Git, a Docker
// engine, OpenClaw and the built remit. Only tests import it.
package testenv

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// startEnv is the environment before any test has changed it.
var startEnv = os.Environ()

// Need skips the test unless ok. With CI=true it fails instead, so that CI cannot pass by skipping.
func Need(t testing.TB, ok bool, what string) {
	t.Helper()
	switch {
	case ok:
	case os.Getenv("CI") == "true":
		t.Fatalf("this test needs %s, and may not skip with CI=true", what)
	default:
		t.Skipf("this test needs %s", what)
	}
}

// Program returns the path of a program on PATH, which the test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Need(t, err == nil, name+" on PATH")
	return path
}

// FreePort returns a loopback port on which nothing listened a moment ago.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	return port
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs cmd to its end. It fails the test only if the command cannot be run at all.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return ended(t, cmd, stdout.String(), stderr.String())
}

// ended also fails the test if a program that was built with -race has reported one.
func ended(t testing.TB, cmd *exec.Cmd, stdout, stderr string) Result {
	t.Helper()
	if strings.Contains(stderr, "WARNING: DATA RACE") {
		t.Errorf("%s:\n%s", cmd, stderr)
	}
	return Result{Stdout: stdout, Stderr: stderr, Exit: cmd.ProcessState.ExitCode()}
}

// output returns the trimmed stdout of a command that has to succeed.
func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	result := Run(t, cmd)
	if result.Exit != 0 {
		t.Fatalf("%s: exit %d\n%s%s", cmd, result.Exit, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// environWithout is the environment less the variables whose names start with prefix.
func environWithout(prefix string) []string {
	var kept []string
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, prefix) {
			kept = append(kept, variable)
		}
	}
	return kept
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
