//go:build slow && unix

package cli

import (
	"os"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/recorded"
)

// An undo handles the contents of files and the targets of links, and shows neither.
func anUndoneRun(t *testing.T, original *site) {
	s := original.copy(t)
	workspace := testenv.Root(t)
	write := func(name, text string) { check(t, os.WriteFile(workspace+"/"+name, []byte(s.plant(text)), 0o600)) }
	write("notes", "«old content»")
	write("left", "«old content»")
	run := record.Run{RunID: "edited", Workspace: workspace}
	recorded.Run(t, statedir.State{Dir: s.path("state")}, run, func() {
		write("notes", "«new content»")
		write("left", "«new content»")
		check(t, os.Symlink(s.plant("«target of a link»"), workspace+"/link"))
	})
	write("left", "«later content»")
	s.runAll(t, "notes", []step{
		{line: "runs undo edited", exit: 1}, {line: "runs undo edited --json", exit: 1},
		{line: "runs undo edited --yes", exit: 1}, {line: "runs undo undo- --yes --json"},
	})
	s.checkFiles(t)
}
