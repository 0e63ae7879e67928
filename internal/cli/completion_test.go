package cli

import (
	"strings"
	"testing"
)

func TestCompletion(t *testing.T) { runScripts(t, "completion", nil) }

func TestCompletionsNameRealCommandsAndFlags(t *testing.T) {
	a := &app{}
	root := newRootCommand(a)
	for key := range a.completions() {
		path, flag, _ := strings.Cut(key, "--")
		if path == "" {
			continue
		}
		cmd, rest, err := root.Find(strings.Fields(path)[1:])
		if err != nil || len(rest) > 0 || flag != "" && cmd.Flag(flag) == nil {
			t.Errorf("there is no %q", key)
		}
	}
}
