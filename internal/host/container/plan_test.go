//go:build unix

package container

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// specAt reads agent a from a config, as if the state directory lay at root/state.
func specAt(t testing.TB, root, version, config string) Spec {
	t.Helper()
	state := testenv.Root(t)
	must(t, os.WriteFile(filepath.Join(state, "openclaw.json"), []byte(strings.ReplaceAll(config, "$ROOT", root)), 0o600))
	install, err := openclaw.Open(
		t.Context(), statedir.Location{StateDir: state, WorkDir: state, Environ: []string{"HOME=" + state}}, version,
	)
	must(t, err)
	defer install.Close()
	if install.ConfigErr != nil {
		t.Fatal(install.ConfigErr)
	}
	agent := install.Config.Agent("a")
	agent.Sandbox.WorkspaceRoot = strings.Replace(agent.Sandbox.WorkspaceRoot, state, root+"/state", 1)
	return Spec{
		State:     statedir.State{Dir: root + "/state"},
		Release:   install.Release,
		AgentID:   agent.ID,
		Workspace: agent.Workspace,
		Sandbox:   agent.Sandbox,
	}
}

// movedHost shows a tree built at actual as if it lay at recorded and belonged to root.
type movedHost struct{ recorded, actual string }

func (movedHost) owner(string) string { return "0:0" }
func (h movedHost) skillFolders(dir string) []string {
	return fileSystem{}.skillFolders(strings.Replace(dir, h.recorded, h.actual, 1))
}

func TestRecordedContainers(t *testing.T) {
	data, err := os.ReadFile(testenv.Testdata("sandbox-hash.jsonl"))
	must(t, err)
	for line := range strings.Lines(string(data)) {
		var c struct {
			Name, Release, Root, Config, SessionKey, ContainerName, ConfigHash, HashInput string

			Tree []struct{ Dir, File, Symlink, To string }
		}
		must(t, json.Unmarshal([]byte(line), &c))
		t.Run(c.Name, func(t *testing.T) {
			actual := testenv.Root(t)
			for _, node := range c.Tree {
				if node.Symlink != "" {
					must(t, os.Symlink(strings.ReplaceAll(node.To, "$ROOT", actual), filepath.Join(actual, node.Symlink)))
				} else {
					must(t, os.MkdirAll(filepath.Join(actual, node.Dir, filepath.Dir(node.File)), 0o755))
				}
			}
			got := newPlan(specAt(t, c.Root, c.Release, c.Config), movedHost{c.Root, actual}).For(c.SessionKey)
			if text, _ := got.hashText(); text != c.HashInput {
				t.Errorf("hashed\n%s\nwant\n%s", text, c.HashInput)
			}
			if got.Name != c.ContainerName || got.ConfigHash() != c.ConfigHash {
				t.Errorf("got %s %s, want %s %s", got.Name, got.ConfigHash(), c.ContainerName, c.ConfigHash)
			}
		})
	}
}

func sandboxConfig(settings string) string {
	return `{agents: {list: [{id: "a", workspace: "$ROOT/w", sandbox: {mode: "all", ` + settings + `}}]}}`
}

func TestScopesAndAccessModes(t *testing.T) {
	const newer, older = "2026.9.6", "2026.7.2-beta.2"
	synced := "/r/state/sandbox/skills-workspaces/shared-" + digest("shared")[:8] + "/" + syncedSkills
	oldSlug := "agent-a-" + digest("agent:a")[:8]
	long := strings.Repeat("p", 60)
	for _, c := range []struct {
		version, settings, name string
		mounts                  []Mount
	}{
		{
			newer, `scope: "shared"`, "openclaw-sbx-shared",
			[]Mount{{"/r/state/sandboxes", "/workspace", true}, {"/r/state/sandboxes/skills", "/workspace/skills", false}},
		},
		{
			newer, `scope: "shared", workspaceAccess: "rw"`, "openclaw-sbx-shared",
			[]Mount{{"/r/w", "/workspace", true}, {synced, "/workspace/" + syncedSkills, false}},
		},
		{older, `scope: "agent"`, "openclaw-sbx-" + oldSlug, []Mount{{"/r/state/sandboxes/" + oldSlug, "/workspace", false}}},
		{
			older, `workspaceAccess: "ro", docker: {containerPrefix: "` + long + `"}`, long + "age",
			[]Mount{{"/r/state/sandboxes/" + oldSlug, "/workspace", false}, {"/r/w", "/agent", false}},
		},
	} {
		got := newPlan(specAt(t, "/r", c.version, sandboxConfig(c.settings)),
			movedHost{"/r", testenv.Root(t)}).For("agent:a:main")
		if got.Name != c.name || !slices.Equal(got.Mounts, c.mounts) {
			t.Errorf("%s %s: got %s %v, want %s %v", c.version, c.settings, got.Name, got.Mounts, c.name, c.mounts)
		}
	}
}

func TestBindNeverReplacesASkillMount(t *testing.T) {
	config := sandboxConfig(
		`workspaceAccess: "rw", docker: {workdir: "/src", binds: ["/r/w/x:/src/` + syncedSkills + `/", "/r/w/y:/src:ro"]}`,
	)
	mounts := newPlan(specAt(t, "/r", "", config), movedHost{"/r", testenv.Root(t)}).For("k").Mounts
	if len(mounts) != 2 || mounts[0] != (Mount{"/r/w/y", "/src", false}) || mounts[1].Writable {
		t.Errorf("got %v", mounts)
	}
}

func TestOwner(t *testing.T) {
	testenv.Need(t, os.Geteuid() == 0, "root, to give folders away")
	root := testenv.Root(t)
	for name, id := range map[string]int{"state": 11, "mine": 22, "team": 33} {
		must(t, errors.Join(os.Mkdir(root+"/"+name, 0o755), os.Chown(root+"/"+name, id, id+1)))
	}
	must(t, os.Chmod(root+"/team", 0o755|os.ModeSetgid))
	for dir, want := range map[string]string{"mine": "22:23", "mine/new": "11:", "team/new/deep": "11:34"} {
		if got := (fileSystem{root + "/state"}).owner(root + "/" + dir); !strings.HasPrefix(got, want) {
			t.Errorf("owner of %s is %s, want %s", dir, got, want)
		}
	}
}

func TestPrintingShowsNoEnvironmentValue(t *testing.T) {
	expected := NewPlan(specAt(t, testenv.Root(t), "", sandboxConfig(`docker: {env: {A: "hush"}}`))).For("k")
	if text := fmt.Sprintf("%+v %#v", expected, expected); strings.Contains(text, "hush") {
		t.Error(text)
	}
}

func BenchmarkFor(b *testing.B) {
	plan := NewPlan(specAt(b, testenv.Root(b), "", sandboxConfig(`scope: "session", workspaceAccess: "rw"`)))
	for b.Loop() {
		plan.For("agent:a:subagent:workboard-default-593ffc74-548a-4c2b-8a27-e30abef486ff")
	}
}
