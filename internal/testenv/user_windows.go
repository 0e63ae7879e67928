package testenv

import (
	"os/exec"
	"testing"
)

// AsUser skips the test: Windows has no Unix file permissions.
func AsUser(t testing.TB, cmd *exec.Cmd, _ ...string) *exec.Cmd {
	t.Helper()
	Need(t, false, "Unix file permissions")
	return cmd
}
