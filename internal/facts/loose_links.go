package facts

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/grants"
)

// looseLinks finds the symbolic links that decide what a grant or a workspace means, and that a sandboxed command could
// point elsewhere. The agent named by walled, if any, counts as confined.
func (g *Grants) looseLinks(walled string) (loose []input.LooseLink) {
	cfg := g.look.inst.Config
	if cfg == nil {
		return nil
	}
	spellings := map[string]bool{}
	for _, item := range g.File().Never {
		spellings[item.Value] = true
	}
	var writers hostpath.Index[string]
	for _, agent := range cfg.Roster {
		entry := g.File().Agents[agent.ID]
		written := []grants.Item{{Value: agent.Workspace}, {Value: cfg.BeyondWorkspace(agent).Cwd}}
		for _, item := range slices.Concat(written, entry.Read, entry.Write) {
			spellings[item.Value] = true
		}
		if agent.Sandbox.Backend == input.OwnBackend || agent.ID == walled {
			written = append(written, entry.Write...)
		}
		for _, item := range written {
			if (agent.Sandbox.Mode != "off" || agent.ID == walled) && item.Value != "" {
				writers.Add(g.look.Canon(item.Value), agent.ID)
			}
		}
	}
	for _, stored := range slices.Sorted(maps.Keys(spellings)) {
		if !filepath.IsAbs(stored) {
			continue
		}
		for _, link := range g.look.resolver.Resolve(filepath.Clean(stored)).Symlinks {
			folder := filepath.ToSlash(filepath.Dir(link))
			// No sandbox lets the entries of / be changed.
			if agents := writers.Over(folder); len(agents) > 0 && folder != "/" {
				loose = append(loose, input.LooseLink{
					Stored: stored, Path: g.look.Canon(stored), Link: filepath.ToSlash(link), Writer: agents[0],
				})
			}
		}
	}
	return loose
}
