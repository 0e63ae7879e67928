//go:build unix

package cli

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatewaymock"
)

// grantsConfig has three agents on the host. Its verb says whether they may write to each other.
const grantsConfig = `{
  // The operator's own comment.
  gateway: {auth: {mode: "token", token: "t"}},
  agents: {ownership: "explicit", defaults: {model: "x/m"}, entries: {
    main: {workspace: "~/ws/main"},
    web: {workspace: "~/ws/web"},
    deploy: {workspace: "~/ws/deploy"},
  }},
  tools: {sessions: {visibility: "all"}, agentToAgent: {enabled: %t}, codeMode: false},
}
`

func TestGrant(t *testing.T) {
	runScripts(t, "grant", scriptCommands{
		// agents [talking] gives a config, some folders, and a port on which no Gateway listens.
		"agents": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
			ts.Setenv("GRANTS", ts.MkAbs("state/remit/grants.json5"))
			for _, folder := range []string{"ws/main", "ws/web", "ws/deploy", ".ssh", "prod", "lib"} {
				ts.Check(os.MkdirAll(ts.MkAbs("home/"+folder), 0o700))
			}
			ts.Check(os.WriteFile(ts.MkAbs("state/openclaw.json"), fmt.Appendf(nil, grantsConfig, len(args) > 0), 0o600))
		},
		// gateway MODE [old] answers as a plugin in that mode.
		"gateway": func(ts *testscript.TestScript, _ bool, args []string) {
			port := gatewaymock.Serve(t, gatewaymock.Plugin{Mode: args[0], BeforeGrants: len(args) > 1})
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(port))
		},
	})
}
