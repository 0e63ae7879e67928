//go:build slow

package gate_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestChangesAfterCreationAreDrift(t *testing.T) { testenv.OnEachEngine(t, changesAfterCreation) }

func changesAfterCreation(t *testing.T, engine testenv.ContainerEngine) {
	for want, tamper := range map[string]func(name, workspace, skills string) error{
		"processes is 500": func(name, _, _ string) error {
			engine.Run(t, "update", "--pids-limit=500", name)
			return nil
		},
		"no longer at that path": func(_, workspace, _ string) error {
			return errors.Join(os.Rename(workspace, workspace+".old"), os.CopyFS(workspace, os.DirFS(workspace+".old")))
		},
		"a symlink now leads": func(name, workspace, skills string) error {
			engine.Run(t, "kill", name)
			return errors.Join(os.Remove(skills), os.Symlink(workspace, skills))
		},
	} {
		t.Run(want, func(t *testing.T) {
			b := on(engine, sound(t)).Build(t)
			name, _ := createContainer(t, b, change{})
			wantCodes(t, b)
			skills := engine.Run(t, "inspect", "--format", "{{range .Mounts}}{{if not .RW}}{{.Source}}{{end}}{{end}}", name)
			if err := tamper(name, b.Path("ws/a"), skills); err != nil {
				t.Fatal(err)
			}
			if got := wantCodes(t, b, "sandbox.drift").Reasons[0].Message; !strings.Contains(got, want) {
				t.Error(got)
			}
		})
	}
}

func TestWhoIsANeighbor(t *testing.T) {
	const label = "--label=openclaw.sessionKey="
	for name, c := range map[string]struct {
		flags   []string
		stopped bool
		warns   bool
	}{
		"no agent, above":     {flags: []string{"--volume=$ROOT:/x"}, warns: true},
		"other agent, inside": {flags: []string{"--volume=$ROOT/ws/a/sub:/x", label + "agent:ab:main"}, warns: true},
		"same agent":          {flags: []string{"--volume=$ROOT/ws/a:/x", label + "agent:a:subagent:workboard-default-2"}},
		"read-only":           {flags: []string{"--volume=$ROOT/ws/a:/x:ro"}},
		"longer name":         {flags: []string{"--volume=$ROOT/ws/a2:/x"}},
		"stopped":             {flags: []string{"--volume=$ROOT/ws/a:/x"}, stopped: true},
		"the Gateway": {
			flags: []string{"--volume=$ROOT/ws/a:/x", "--volume=$ROOT/state:/state", "--label=openclaw.sandbox="},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := sound(t).Build(t)
			createContainer(t, b, change{
				Name: "remit-test", Drop: []string{"session", "workspace"}, Add: c.flags, Stopped: c.stopped,
			})
			if got := codes(wantCodes(t, b).Warnings); slices.Contains(got, "sandbox.neighbor") != c.warns {
				t.Errorf("warnings: %v", got)
			}
		})
	}
}
