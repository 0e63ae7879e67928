package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestUndo(t *testing.T) {
	runScripts(t, "undo", scriptCommands{
		// edit FILE OLD NEW replaces a text that has to be there.
		"edit": func(ts *testscript.TestScript, _ bool, args []string) {
			before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
			if !found {
				ts.Fatalf("%s lacks %s", args[0], args[1])
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o600))
		},
	})
}
