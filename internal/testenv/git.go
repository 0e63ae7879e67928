package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Git runs git in dir, blind to the user's and the system's config, and returns its trimmed output.
// New repositories start on main, and commits have an author.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(Program(t, "git"), append([]string{
		"-c", "init.defaultBranch=main",
		"-c", "user.name=remit tests",
		"-c", "user.email=tests@example.com",
		"-c", "protocol.file.allow=always", // submodules from a local folder
		"-c", "maintenance.auto=false", // nothing writes after git returns
	}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(
		environWithout("GIT_"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_TERMINAL_PROMPT=0",
	)
	return output(t, cmd)
}
