package facts

import (
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/release"
)

// ToolTable gives every known tool, as a release has it. The caller may change the entries, but not their lists.
func ToolTable(r release.Release) []input.Tool { return r.ToolTable() }
