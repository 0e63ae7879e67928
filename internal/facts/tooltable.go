package facts

import (
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/release"
)

// ToolTable gives the tools of a release, and those of the command-line runtimes. The caller may change the entries'
// own fields, but not their lists.
func ToolTable(release.Release) []input.Tool { return slices.Clone(release.AllTools()) }
