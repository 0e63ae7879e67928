package hostpath

import (
	"iter"
	"strings"
)

// Upwards yields a clean path with forward slashes, and each folder above it. The last is "/", on Windows too.
func Upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; len(path) > 1; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
			if !yield(path) {
				return
			}
		}
		yield("/")
	}
}

// Overlap reports whether one of two such paths is the other, or lies inside it.
func Overlap(a, b string) bool {
	return a != "" && b != "" && (a == "/" || b == "/" || ContainsSlashed(a, b) || ContainsSlashed(b, a))
}

// FromHome puts the home in place of a leading "~". It does not clean, and leaves another user's "~name" as it is.
func FromHome(path, home string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}
