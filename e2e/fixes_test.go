//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestPrintedFixesWorkInOneRound(t *testing.T) {
	t.Parallel()
	configs := map[string]string{
		"no config":      "",
		"coding profile": `{"tools": {"profile": "coding"}}`,
	}
	for name, config := range configs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := newInstallation(t, config)
			in.engine = testenv.Engine(t)

			refusal := in.remit(1, "check", "--agent", "main")
			t.Log(refusal)
			for line := range strings.Lines(refusal) {
				if line = strings.TrimSpace(line); strings.Contains(line, "openclaw config set ") {
					in.openclaw(argumentsOf(t, in, line)...)
				}
			}
			in.remit(0, "check", "--agent", "main")
		})
	}
}

// argumentsOf returns what openclaw gets when the line is pasted into a shell.
func argumentsOf(t *testing.T, in *installation, line string) []string {
	t.Helper()
	// With failglob an unquoted [ or * is an error, as it is in zsh.
	shell := exec.Command(testenv.Program(t, "bash"), "-O", "failglob", "-ec", `openclaw() { printf '%s\0' "$@"; }; `+line)
	shell.Dir, shell.Env = in.home, []string{"HOME=" + in.home}
	result := testenv.Run(t, shell)
	if result.Exit != 0 {
		t.Fatalf("a shell refuses %s: %s", line, result.Stderr)
	}
	return strings.Split(strings.TrimSuffix(result.Stdout, "\x00"), "\x00")
}
