package enforce

import (
	"strings"
	"testing"
)

func TestWhatMountsCannotPreventIsFound(t *testing.T) {
	const plant = "mkdir -p DIR/.git/hooks && echo x >DIR/.git/hooks/update && chmod +x DIR/.git/hooks/update"
	for name, c := range map[string]struct {
		script  string
		planted []string
	}{
		"only placeholders":   {"true", nil},
		"a new checkout":      {strings.ReplaceAll(plant, "DIR", "new"), []string{"new/.git/hooks/update"}},
		"in a granted folder": {strings.ReplaceAll(plant, "DIR", "../docs/new"), []string{"../docs/new/.git/hooks/update"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlugin(t)
			p.confine()
			p.write(p.folder(".git/HEAD"), "ref: refs/heads/main\n")
			p.grant(`{version: 1, agents: {a: {write: ["` + p.folder("../docs") + `"]}}}`)
			p.write(p.folder("../docs/old/.git/hooks/update"), "old")
			p.want("", command)
			p.succeeds(p.sandboxed(), c.script, true)
			p.end()
			p.stop()
			p.wantPlanted(c.planted...)
			changed := p.run().Changed
			if len(changed) != len(c.planted) || len(changed) > 0 && !strings.HasSuffix(changed[0].Path, "new/.git") {
				t.Errorf("the run is said to have changed %v", changed)
			}
		})
	}
}
