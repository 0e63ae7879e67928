package record

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The words for a verdict, on the command line and on the page.
const (
	Allowed   = "allowed"
	WouldDeny = "would deny"
	Denied    = "denied"
)

// Verdict words what became of a start or a call. One that was only observed went ahead.
func Verdict(allow bool, mode string) string {
	switch {
	case allow:
		return Allowed
	case mode == ModeObserve:
		return WouldDeny
	}
	return Denied
}

// refusedIn words the calls that were not allowed. Counts with no mode may be of both.
var refusedIn = map[string]string{ModeEnforce: "refused", ModeObserve: "that remit would have refused"}

// Summary words the counts of the calls that were made in a mode.
func (c Calls) Summary(mode string) string {
	refused := cmp.Or(refusedIn[mode], "not allowed")
	var tools []string
	for _, tool := range slices.Sorted(maps.Keys(c.ByTool)) {
		count := c.ByTool[tool]
		tools = append(tools, fmt.Sprint(tool, " ", count.Allowed))
		if count.Refused > 0 {
			tools[len(tools)-1] += fmt.Sprintf(" and %d %s", count.Refused, refused)
		}
	}
	summary := fmt.Sprintf("%d allowed, %d %s: %s", c.Allowed, c.Refused, refused, strings.Join(tools, ", "))
	return strings.TrimSuffix(summary, ": ")
}

var holders = map[string]string{
	"kernel": "the kernel", "container": "a container", "plugin": "the plugin, which judged each call",
}

// Holder words [Bounds.By].
func (b Bounds) Holder() string { return cmp.Or(holders[b.By], b.By) }
