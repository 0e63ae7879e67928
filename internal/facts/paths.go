package facts

import (
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/policy"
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

// Native spells an authority's roots as this system does.
func Native(authority policy.Authority) policy.Authority {
	if filepath.Separator == '/' {
		return authority
	}
	authority.Roots = slices.Clone(authority.Roots)
	for i, root := range authority.Roots {
		authority.Roots[i] = filepath.FromSlash(root)
	}
	return authority
}
