//go:build slow && unix

package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/recorded"
)

// A diff hides the installation's secrets under any name. No other output has any content, or its hash.
func aRunThatCopiedSecrets(t *testing.T, original *site) {
	const ordinary = "an ordinary line\n"
	s := original.copy(t)
	workspace := testenv.Root(t)
	write := func(name, text string) {
		check(t, os.WriteFile(filepath.Join(workspace, name), []byte(s.plant(text)), 0o600))
	}
	write(".env", "«old line of a run's .env»")
	run := record.Run{RunID: "copied", Workspace: workspace}
	recorded.Run(t, statedir.State{Dir: s.path("state")}, run, func() {
		write(".env", "«new line of a run's .env»")
		write("copy", "«old line of a run's .env»")
		write("notes", ordinary)
		for i, kind := range []string{
			"Gateway token", "Gateway token in the environment", "Gateway password in .env", "claim token",
			"provider key", "provider key in the environment", "provider header", "channel token in an include",
			"value in the state's .env", "value in the env block", "value in env.vars", "MCP server env value",
			"default sandbox env value", "variable put into a sandbox's env", "claim token of a rough card",
		} {
			write(fmt.Sprint("seen", i), "I saw «"+kind+"» there.")
		}
	})
	const frame = `{"type": "req", "id": "1", "method": "remit.runs.diff", "params": {"run": "copied"}}`
	s.runAll(t, `\+an ordinary line`, []step{
		{line: "runs diff copied"}, {line: "runs diff copied --json"}, {line: "rpc", stdin: frame + "\n"},
	})
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(ordinary)))[:12]
	stored, err := filepath.Glob(s.path("state/remit/runs/*.json"))
	check(t, err)
	text, err := os.ReadFile(stored[0])
	check(t, err)
	shown := string(text)
	for _, next := range []step{
		{line: "runs", shows: "notes"}, {line: "runs --json --path " + workspace, shows: "notes"},
		{line: "audit --json", exit: 1, shows: "findings"}, {line: "metrics", shows: "remit_checkpoint_bytes [1-9]"},
	} {
		shown += s.run(t, next).Stdout
	}
	if strings.Contains(shown, strings.TrimSpace(ordinary)) || strings.Contains(shown, hash) {
		t.Errorf("a content or its hash is in:\n%s", shown)
	}
	s.checkFiles(t)
}
