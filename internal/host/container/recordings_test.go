//go:build unix

package container

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv"
)

const recordingRoot = "/tmp/remit-recording"

// recordingHost is the tree that scripts/record-release builds.
type recordingHost struct{ movedHost }

func (recordingHost) skillFolders(dir string) []string {
	if dir != recordingRoot+"/ws" {
		return nil
	}
	return []string{"skills", ".agents/skills"}
}

func TestEveryReleasesContainersAreExpected(t *testing.T) {
	engine := connect(t, "unix://"+testenv.Root(t)+"/none.sock")
	engine.info = &system.Info{DefaultRuntime: "runc", MemoryLimit: true, SwapLimit: true, PidsLimit: true}
	for _, version := range release.Versions() {
		var recording struct {
			Containers map[string]struct {
				Name, SessionKey string
				Sandbox, Inspect json.RawMessage
			}
		}
		testenv.Recording(t, version, &recording)
		if len(recording.Containers) == 0 {
			t.Errorf("%s has no containers", version)
		}
		for title, c := range recording.Containers {
			t.Run(version+"/"+title, func(t *testing.T) {
				config := fmt.Sprintf(`{agents: {defaults: {sandbox: %s}, list: [{id: "a", workspace: "$ROOT/ws"}]}}`, c.Sandbox)
				expected := newPlan(specAt(t, recordingRoot, version, config), recordingHost{}).For(c.SessionKey)
				raw := append([]byte(`{"Id": "1", "Image": "i", "Created": "2100-01-01T00:00:00Z", "State": {},`), c.Inspect[1:]...)
				var reply container.InspectResponse
				must(t, json.Unmarshal(raw, &reply))
				live, err := newLive(reply, raw)
				must(t, err)
				got := []string{expected.Name, expected.ScopeKey, expected.ConfigHash()}
				want := []string{c.Name, live.SessionKey, live.ConfigHash}
				if !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}

				engine.images[sandboxImage] = Image{ID: "i"}
				live.details.Config.Env = slices.DeleteFunc(live.details.Config.Env, fromImage)
				if drift := differing(t, engine, expected, live); len(drift) > 0 {
					t.Errorf("drift in %q", drift)
				}
				live.details.HostConfig.ReadonlyRootfs, live.ReadOnlyRoot = false, false
				if drift := differing(t, engine, expected, live); len(drift) != 1 {
					t.Errorf("with a writable root, drift in %q", drift)
				}
			})
		}
	}
}

func fromImage(variable string) bool { return strings.HasPrefix(variable, "PATH=") }
