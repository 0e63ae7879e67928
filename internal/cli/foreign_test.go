//go:build slow && unix

package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// [everyCommand] sees to it that each command has a step.
func TestNoCommandWritesIntoAFolderThatIsNoStateDirectory(t *testing.T) {
	gateway := startEchoingGateway(t)
	for _, step := range commandSteps {
		if strings.HasPrefix(step.line, "demo") { // it builds its own
			continue
		}
		t.Run(step.line, func(t *testing.T) {
			t.Parallel()
			run := func(files ...string) (output string, written int) {
				s := &site{root: testenv.Root(t), markers: markers{}, gateway: gateway}
				for _, dir := range []string{"state", "work", "tmp"} {
					check(t, os.Mkdir(s.path(dir), 0o700))
				}
				for _, name := range files {
					s.write(t, "state/"+name, "x")
				}
				cmd := s.command(t, step.line)
				cmd.Stdin = strings.NewReader(s.plant(step.stdin))
				got := testenv.Run(t, cmd)
				entries, err := os.ReadDir(s.path("state"))
				check(t, err)
				return got.Stdout + got.Stderr, len(entries) - len(files)
			}
			const refusal = "is no state directory"
			inEmpty, writes := run()
			inForeign, written := run("notes.txt")
			if strings.Contains(inEmpty, refusal) {
				t.Errorf("it refuses an empty folder: %s", inEmpty)
			}
			if written > 0 || writes > 0 && !strings.Contains(inForeign, refusal) {
				t.Errorf("it made %d files, and said: %s", written, inForeign)
			}
		})
	}
}
