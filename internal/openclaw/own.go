package openclaw

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// ErrForeign is returned by [State.CheckOwn].
var ErrForeign = errors.New("no state directory")

var (
	// stateMarks are what only a state directory holds, as patterns.
	stateMarks = []string{
		"openclaw.json*", "plugin-state", "plugins/workboard", "agents/*/agent", "agents/*/sessions", "tmp/openclaw*",
		"identity/device.json", "workspace/AGENTS.md", "logs/config-*", "state/.new-*",
		RemitDir + "/backups", RemitDir + "/decisions.*", RemitDir + "/config-copies", RemitDir + "/policy/*.rego",
	}
	// litter lies in any folder, or is put into a new state directory before OpenClaw first runs.
	litter = []string{".DS_Store", "lost+found", "Thumbs.db", "desktop.ini", ".env", ".gitkeep", ".keep"}
)

// CheckOwn refuses a folder that has other things in it, and nothing of OpenClaw's. Every writer asks it first.
func (s State) CheckOwn() error {
	if _, err := os.Stat(s.ConfigPath); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	entries, _ := os.ReadDir(s.Dir) // whoever reads it next says why that fails
	if len(slices.DeleteFunc(entries, s.saysNothing)) == 0 {
		return nil
	}
	for _, mark := range slices.Concat(stateMarks, WritableDBs) {
		if found, _ := fs.Glob(os.DirFS(s.Dir), strings.Replace(mark, ".sqlite", ".sqlite*", 1)); len(found) > 0 {
			return nil
		}
	}
	return fmt.Errorf("%s is %w: it holds nothing of OpenClaw's. Name yours with --state-dir or --profile",
		s.Dir, ErrForeign)
}

// saysNothing is also true of what remit itself has made, or is just making, in an empty state directory.
func (s State) saysNothing(entry fs.DirEntry) bool {
	switch name := entry.Name(); name {
	case RemitDir:
		return entry.IsDir()
	case "plugins", "state", "tmp":
		inside, err := os.ReadDir(s.Path(name))
		return err == nil && len(inside) == 0
	default:
		return slices.Contains(litter, name) || strings.HasPrefix(name, ".remit-")
	}
}
