package main

import "testing"

func TestAudit(t *testing.T) { runScripts(t, "audit", nil) }
