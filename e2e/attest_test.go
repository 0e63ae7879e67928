//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
	"github.com/remit/remit/sandbox"
)

type hashCase struct {
	Name, Config, SessionKey string
	Tree                     []struct{ Dir, File, Text, Symlink, To string }
}

// Settings that no recorded case has.
const rareSettings = `{"name":"rare-settings","sessionKey":"agent:a:rare","tree":[{"dir":"ws/a"},` +
	`{"file":"seccomp.json","text":"{ \"defaultAction\": \"SCMP_ACT_ALLOW\" }\n"}],` +
	`"config":"{\"agents\":{\"defaults\":{\"sandbox\":{\"mode\":\"all\",\"scope\":\"session\",` +
	`\"workspaceAccess\":\"none\",\"docker\":{\"memory\":\"64m\",\"capDrop\":[\"cap_chown\"],` +
	`\"seccompProfile\":\"$ROOT/seccomp.json\",\"dns\":[\"192.0.2.1\"],\"extraHosts\":[\"db=192.0.2.2\"]}}},` +
	`\"entries\":{\"a\":{\"workspace\":\"$ROOT/ws/a\"}}}}"}`

func TestContainersThatOpenClawCreatesAreClean(t *testing.T) {
	t.Parallel()
	cases, err := os.ReadFile(testenv.Testdata("sandbox-hash.jsonl"))
	check(t, err)
	for _, version := range []string{latest, "2026.7.2-beta.2"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			testenv.NeedOpenClaw(t, version)
			in := newInstallation(t, "")
			in.engine = testenv.Engine(t)
			create := sandboxCreator(in, version, os.Getenv("PATH"))
			for line := range strings.Lines(string(cases) + rareSettings) {
				var c hashCase
				check(t, json.Unmarshal([]byte(line), &c))
				t.Run(c.Name, func(t *testing.T) {
					in := &installation{t: t, state: in.state, home: in.home, engine: in.engine}
					request := c.build(in, version)
					name, refusal := create(t, request)
					if version == latest && strings.HasPrefix(c.Name, "old-env-") && strings.Contains(refusal, "variable name") {
						return // this release takes only portable names, so there is no container to judge
					}
					if version != latest && c.Name == "binds" && strings.Contains(refusal, "Duplicate mount point") {
						return // this release passes on both binds for one target, which the engine refuses
					}
					if refusal != "" {
						t.Fatal(refusal)
					}
					t.Cleanup(func() { testenv.Docker(t, "rm", "--force", "--volumes", name) })
					// The second time, OpenClaw reuses the container and copies the skills again.
					if _, refusal := create(t, request); refusal != "" {
						t.Fatal(refusal)
					}
					var report sandbox.Report
					out := in.remit(0, "sandbox", "--json", "--agent", "a", "--session", c.SessionKey, "--openclaw-version", version)
					err := json.Unmarshal([]byte(out), &report)
					if err != nil || report.ContainerName != name || report.Live == nil || len(report.Settings) == 0 {
						t.Fatalf("container %s was not attested: %v\n%s", name, err, out)
					}
				})
			}
		})
	}
}

// build lays out the case with its roster in the release's form, and gives the driver's request.
func (c hashCase) build(in *installation, version string) map[string]any {
	root := testenv.Root(in.t)
	var errs []error
	for _, node := range c.Tree {
		errs = append(errs, os.MkdirAll(filepath.Join(root, node.Dir, filepath.Dir(node.File)), 0o755))
		if node.File != "" {
			errs = append(errs, os.WriteFile(filepath.Join(root, node.File), []byte(node.Text), 0o644))
		} else if node.Symlink != "" {
			errs = append(errs, os.Symlink(strings.ReplaceAll(node.To, "$ROOT", root), filepath.Join(root, node.Symlink)))
		}
	}
	var recorded struct {
		Agents struct {
			Defaults any
			Entries  map[string]map[string]any
			List     []map[string]any
		}
	}
	errs = append(errs, json.Unmarshal([]byte(strings.ReplaceAll(c.Config, "$ROOT", root)), &recorded))
	agent := append(recorded.Agents.List, recorded.Agents.Entries["a"])[0]
	agents := map[string]any{"defaults": recorded.Agents.Defaults}
	delete(agent, "id")
	if version == latest {
		agents["entries"] = map[string]any{"a": agent}
	} else {
		agent["id"], agents["list"] = "a", []any{agent}
	}
	config := map[string]any{"agents": agents}
	text, err := json.Marshal(config)
	check(in.t, errors.Join(append(errs, err, os.WriteFile(filepath.Join(in.state, "openclaw.json"), text, 0o600))...))
	return map[string]any{"config": config, "agentId": "a", "sessionKey": c.SessionKey, "workspaceDir": agent["workspace"]}
}

// sandboxCreator runs the release's own code in one process, which sees no network.
func sandboxCreator(in *installation, version, path string) func(*testing.T, map[string]any) (name, refusal string) {
	code := filepath.Join(livegateway.Package(version), "dist")
	args := []string{livegateway.Node(), "testdata/create-sandbox.mjs", code}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-current-user"}, args...)
	}
	cmd := exec.Command("unshare", append([]string{"--net"}, args...)...)
	cmd.Env = append(in.environ(), "PATH="+path, "TMPDIR="+in.home, "NODE_NO_WARNINGS=1")
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	check(in.t, errors.Join(inErr, outErr, cmd.Start()))
	in.t.Cleanup(func() { _, _ = stdin.Close(), cmd.Wait() })
	lines := bufio.NewScanner(stdout)
	return func(t *testing.T, request map[string]any) (string, string) {
		check(t, json.NewEncoder(stdin).Encode(request))
		for lines.Scan() {
			var answer struct{ Name, Error string }
			if text, ok := strings.CutPrefix(lines.Text(), "answer "); ok && json.Unmarshal([]byte(text), &answer) == nil {
				return answer.Name, answer.Error
			}
		}
		return "", "the driver ended"
	}
}
