package graph

import "github.com/remit/remit/internal/hostpath"

// held is some paths, and whether each can be written.
type held map[string]bool

func heldBy(grants []Grant, counts func(Grant) bool) held {
	paths := held{}
	for _, grant := range grants {
		if counts(grant) {
			paths.add(grant)
		}
	}
	return paths
}

func anyGrant(Grant) bool { return true }

func (h held) add(g Grant) { h[g.Path] = h[g.Path] || g.Writable }

func (h held) covers(g Grant) bool {
	for folder := range hostpath.Upwards(g.Path) {
		writable, has := h[folder]
		if has && (writable || !g.Writable) {
			return true
		}
	}
	return false
}

// writing asks for a write of a path.
func writing(path string) Grant { return Grant{Path: path, Writable: true} }
