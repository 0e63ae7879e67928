package facts

import (
	"iter"
	"path/filepath"

	"github.com/remit/remit/internal/hostpath"
)

// Paths says where paths lead.
type Paths struct {
	// PathMap relates the engine's paths to the Gateway's.
	PathMap hostpath.Map

	workDir   string
	resolver  hostpath.Resolver
	canonical memo[string, string]
}

// Canon is a path as the policy sees it.
func (p *Paths) Canon(path string) string {
	return p.canonical.get(path, func() string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.workDir, path)
		}
		return filepath.ToSlash(p.resolver.Canon(path))
	})
}

// upwards yields a clean path and each folder above it. Unlike [hostpath.Upwards], it ends at a drive's root, and
// yields nothing for an empty path.
func upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for last := ""; path != last; path, last = filepath.ToSlash(filepath.Dir(path)), path {
			if !yield(path) {
				return
			}
		}
	}
}
