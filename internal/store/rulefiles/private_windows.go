package rulefiles

import "github.com/remit/remit/internal/openclaw"

// private finds nothing on Windows, whose access lists remit does not read.
func private(openclaw.State, string) error { return nil }
