//go:build e2e

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/sandbox"
)

// One OpenClaw serves both engines.
func TestOpenClawsContainersAreCleanOnNewEngines(t *testing.T) {
	t.Parallel()
	engines := []testenv.ContainerEngine{testenv.CurrentDocker(t), testenv.Podman(t)}
	in := newInstallation(t, "")
	in.engine = engines[0].Host
	create := sandboxCreator(in, latest, filepath.Dir(os.Getenv("REMIT_TEST_PODMAN"))+":"+os.Getenv("PATH"))
	cases, err := os.ReadFile(testenv.Testdata("sandbox-hash.jsonl"))
	check(t, err)
	for line := range strings.Lines(string(cases)) {
		var recorded hashCase
		check(t, json.Unmarshal([]byte(line), &recorded))
		if !slices.Contains([]string{"defaults", "ulimits", "binds", "long-prefix", "read-only-access"}, recorded.Name) {
			continue
		}
		for _, engine := range engines {
			t.Run(recorded.Name+" on "+engine.Backend, func(t *testing.T) {
				in, c := &installation{t: t, state: in.state, home: in.home, engine: in.engine}, recorded
				c.Config = strings.Replace(c.Config, `"mode":"all"`, `"mode":"all","backend":"`+engine.Backend+`"`, 1)
				if c.Name == "binds" {
					// An attachment folder gives the session another scope key and one more mount.
					c.SessionKey += "-attached"
					folder := fmt.Sprintf("%s/attachments/subagents/a/%.16x", in.state, sha256.Sum256([]byte(c.SessionKey)))
					check(t, os.MkdirAll(folder, 0o755))
				}
				name, refusal := create(t, c.build(in, latest))
				if refusal != "" {
					t.Fatal(refusal)
				}
				t.Cleanup(func() { engine.Run(t, "rm", "--force", "--volumes", name) })
				report, err := sandbox.Describe(t.Context(), sandbox.Options{
					Environ: append(in.environ(), "CONTAINER_HOST="+engines[1].Host), Agent: "a", Session: c.SessionKey,
					OpenClawVersion: latest,
				})
				if err != nil || report.ContainerName != name || report.Live == nil || report.Stale || report.Drifted {
					t.Errorf("container %s is not clean: %v\n%+v", name, err, report)
				}
			})
		}
	}
}
