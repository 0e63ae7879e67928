//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/sandbox"
)

func TestSandboxScripts(t *testing.T) { runScripts(t, "sandbox", nil) }

func TestSandboxAgainstALiveContainer(t *testing.T) {
	host, root := testenv.Engine(t), testenv.Root(t)
	configure := func(value string) {
		config := fmt.Sprintf(
			`{agents: {defaults: {workspace: %q, sandbox: {mode: "all", workspaceAccess: "rw", docker: {env: {A: %q}}}}}}`,
			root, value,
		)
		if err := os.WriteFile(root+"/openclaw.json", []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(exit int, pattern string, flags ...string) string {
		t.Helper()
		cmd := exec.Command("remit",
			append([]string{"sandbox", "--state-dir", root, "--agent", "main", "--session", "k"}, flags...)...)
		cmd.Env = []string{"HOME=" + root, "DOCKER_HOST=" + host}
		got := testenv.Run(t, cmd)
		if got.Exit != exit || !regexp.MustCompile(pattern).MatchString(got.Stdout) ||
			strings.Contains(got.Stdout+got.Stderr, "hush") {
			t.Fatalf("got %+v, want exit %d, %s and no environment value", got, exit, pattern)
		}
		return got.Stdout
	}

	configure("hush")
	expect(0, "does not exist")
	var report sandbox.Report
	if err := json.Unmarshal([]byte(expect(0, `"live": null`, "--json")), &report); err != nil {
		t.Fatal(err)
	}
	id := testenv.Docker(t, "create", "--name", report.ContainerName, "--label", "openclaw.configHash="+report.ConfigHash,
		"--label", "openclaw.sandbox=1", "--label", "openclaw.sessionKey=subagent:workboard-default-c-1:workspace:0",
		"--env", "A=hush", "--volume", root+":/workspace:ro", "--volume", root+":/extra", report.Image, "sleep", "infinity")
	t.Cleanup(func() { testenv.Docker(t, "rm", "--force", id) })
	expect(
		1,
		`(?s)created, drifted.*/workspace from \S+ \(writable\)\s+live +\S+ \(read-only\).*/extra from `+
			`none.*docker rm --force `+report.ContainerName,
	)

	list := exec.Command("remit", "sandbox", "--state-dir", root)
	list.Env = []string{"HOME=" + root, "DOCKER_HOST=" + host}
	got := testenv.Run(t, list)
	if got.Exit != 0 || !regexp.MustCompile(report.ContainerName+` +main +c-1 +created`).MatchString(got.Stdout) {
		t.Errorf("the list: %+v", got)
	}

	configure("hush-changed")
	expect(1, `(?s)stale.*live +`+report.ConfigHash)
	expect(1, `"stale": true`, "--json")
}
