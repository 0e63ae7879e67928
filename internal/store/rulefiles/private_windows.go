package rulefiles

import "github.com/remit/remit/internal/openclaw/statedir"

// private finds nothing on Windows, whose access lists remit does not read.
func private(statedir.State, string) error { return nil }
