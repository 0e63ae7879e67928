package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
)

func TestPolicy(t *testing.T) {
	runScripts(t, "policy", scriptCommands{
		// rules NAME... copies the script's files, or with "examples" the shipped rules, into the rules folder.
		"rules": func(ts *testscript.TestScript, _ bool, args []string) {
			folder := ts.MkAbs("state/remit/policy")
			ts.Check(os.MkdirAll(folder, 0o700))
			for _, name := range args {
				if name == "examples" {
					ts.Check(os.CopyFS(folder, os.DirFS(testenv.Testdata("..", "examples", "rules"))))
				} else {
					ts.Check(os.WriteFile(filepath.Join(folder, name), []byte(ts.ReadFile(name)), 0o600))
				}
			}
			ts.Check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) }))
		},
	})
}
