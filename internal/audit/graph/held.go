package graph

import "github.com/remit/remit/internal/hostpath"

// held is some paths, and whether each can be written.
type held map[string]bool

func heldBy(list []HeldPath, counts func(HeldPath) bool) held {
	paths := held{}
	for _, given := range list {
		if counts(given) {
			paths.add(given)
		}
	}
	return paths
}

func anyPath(HeldPath) bool { return true }

func (h held) add(g HeldPath) { h[g.Path] = h[g.Path] || g.Writable }

func (h held) covers(g HeldPath) bool {
	for folder := range hostpath.Upwards(g.Path) {
		writable, has := h[folder]
		if has && (writable || !g.Writable) {
			return true
		}
	}
	return false
}

// writing asks for a write of a path.
func writing(path string) HeldPath { return HeldPath{Path: path, Writable: true} }
