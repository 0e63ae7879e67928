package audit

import (
	"iter"
	"strings"

	"github.com/remit/remit/internal/hostpath"
)

// pathIndex finds what lies above and below a path, at a cost that depends only on its depth.
type pathIndex[T any] struct{ at, below map[string][]T }

func (x *pathIndex[T]) add(path string, item T) {
	if x.at == nil {
		x.at, x.below = map[string][]T{}, map[string][]T{}
	}
	x.at[path] = append(x.at[path], item)
	for folder := range upwards(path) {
		if folder != path {
			x.below[folder] = append(x.below[folder], item)
		}
	}
}

// over lists the items at a path and above it.
func (x *pathIndex[T]) over(path string) []T {
	var items []T
	for folder := range upwards(path) {
		items = append(items, x.at[folder]...)
	}
	return items
}

// upwards yields a clean path and each folder above it. The last is "/", on Windows too.
func upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; len(path) > 1; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
			if !yield(path) {
				return
			}
		}
		yield("/")
	}
}

func overlap(a, b string) bool {
	return a != "" && b != "" && (a == "/" || b == "/" || hostpath.ContainsSlashed(a, b) || hostpath.ContainsSlashed(b, a))
}
