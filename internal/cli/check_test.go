package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
)

func TestCheck(t *testing.T) { runScripts(t, "check", nil) }

func TestApplyWithAnEngine(t *testing.T) {
	host := testenv.Engine(t)
	runScripts(t, "apply", scriptCommands{
		"engine": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("DOCKER_HOST", host) },
	})
}

func TestDemo(t *testing.T) { runScripts(t, "demo", nil) }
