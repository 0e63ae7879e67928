package cli

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
)

func TestRPC(t *testing.T) {
	runScripts(t, "rpc", scriptCommands{"nogateway": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
	}})
}
