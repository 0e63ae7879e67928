package enforce

import (
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// heldAround keeps the held paths, and their exceptions, that lie above or below one of a call's paths. No other can
// decide on those, and the policy's time grows with its input.
func heldAround(held []input.HeldPath, paths []string) (kept []input.HeldPath) {
	concerns := func(place string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return hostpath.Overlap(place, path) })
	}
	for i := range held {
		if !concerns(held[i].Path) {
			continue
		}
		entry := held[i]
		entry.Except = nil
		for _, exception := range held[i].Except {
			if concerns(exception) {
				entry.Except = append(entry.Except, exception)
			}
		}
		kept = append(kept, entry)
	}
	return kept
}
