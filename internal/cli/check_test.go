package cli

import "testing"

func TestCheck(t *testing.T) { runScripts(t, "check", nil) }

func TestDemo(t *testing.T) { runScripts(t, "demo", nil) }
