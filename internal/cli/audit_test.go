package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatewaymock"
)

func TestAudit(t *testing.T) {
	runScripts(t, "audit", scriptCommands{
		"freeport": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
		},
		// gateway enforce|observe|outdated [BACKEND]
		"gateway": func(ts *testscript.TestScript, _ bool, args []string) {
			plugin := gatewaymock.Plugin{Mode: args[0]}
			if args[0] == "outdated" {
				plugin = gatewaymock.Plugin{Mode: "enforce", BeforeGrants: true}
			}
			plugin.Backend = strings.Join(args[1:], "")
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(gatewaymock.Serve(t, plugin)))
		},
		// edit OLD NEW writes the grants to pr.json5, with one change.
		"edit": func(ts *testscript.TestScript, _ bool, args []string) {
			before, after, found := strings.Cut(ts.ReadFile("state/remit/grants.json5"), args[0])
			if !found {
				ts.Fatalf("the grants have no %s", args[0])
			}
			ts.Check(os.WriteFile(ts.MkAbs("pr.json5"), []byte(before+args[1]+after), 0o600))
		},
	})
}

func TestAuditHidesALiveContainersEnvironment(t *testing.T) {
	engine, state, mounted := testenv.Engine(t), testenv.Root(t), testenv.Root(t)
	name := filepath.Base(mounted)
	testenv.Docker(t, "run", "--detach", "--pull=never", "--network=none", "--name", name,
		"--label", "openclaw.sandbox=1", "--label", "openclaw.sessionKey=agent:main:"+name,
		"--env", "PLAIN=MARKER-live", "--volume", mounted+":/workspace", "openclaw-sandbox:bookworm-slim", "sleep", "600")
	t.Cleanup(func() { testenv.Docker(t, "rm", "--force", name) })

	for _, format := range []string{"text", "json", "sarif", "html"} {
		cmd := exec.Command(testenv.Program(t, "remit"), "audit", "--state-dir", state, "--format", format)
		cmd.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + testenv.Home(t, state), "DOCKER_HOST=" + engine,
			"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(t)),
		}
		run := testenv.Run(t, cmd)
		if run.Exit != exitFindings || !strings.Contains(run.Stdout, name) ||
			strings.Contains(run.Stdout+run.Stderr, "MARKER") {
			t.Errorf("%s: exit %d; the report must name the container and hide its environment:\n%s%s",
				format, run.Exit, run.Stdout, run.Stderr)
		}
	}
}
