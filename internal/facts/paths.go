package facts

import (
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
