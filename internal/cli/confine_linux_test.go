package cli

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatewaymock"
)

func TestConfine(t *testing.T) { runScripts(t, "confine", confineCommands(t)) }

func confineCommands(t *testing.T) scriptCommands {
	testenv.Bubblewrap(t)
	return scriptCommands{
		// config [FILE] starts anew from that config, with a port on which no Gateway listens.
		"config": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
			ts.Setenv("CONFIG", ts.MkAbs("state/openclaw.json"))
			ts.Setenv("GRANTS", ts.MkAbs("state/remit/grants.json5"))
			ts.Check(os.RemoveAll(ts.MkAbs("state/remit")))
			if len(args) > 0 {
				text := strings.ReplaceAll(ts.ReadFile(args[0]), "$WORK", ts.Getenv("WORK"))
				ts.Check(os.WriteFile(ts.Getenv("CONFIG"), []byte(text), 0o600))
				ts.Check(os.WriteFile(ts.MkAbs("before"), []byte(text), 0o600))
			}
		},
		// gateway JSON answers as a plugin that says so of its back end.
		"gateway": func(ts *testscript.TestScript, _ bool, args []string) {
			port := gatewaymock.Serve(t, gatewaymock.Plugin{Mode: "enforce", Backend: args[0]})
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(port))
		},
		// edit FILE OLD NEW replaces the first OLD.
		"edit": func(ts *testscript.TestScript, _ bool, args []string) {
			head, tail, found := strings.Cut(ts.ReadFile(args[0]), args[1])
			if !found {
				ts.Fatalf("%s lacks %s", args[0], args[1])
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(head+args[2]+tail), 0o600))
		},
	}
}
