package facts

import (
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// Barriers tells what lies between a bound agent and any path. Unlike its look, it is safe for concurrent use.
type Barriers struct {
	protected  hostpath.Index[input.AuditSensitivePath]
	never      hostpath.Index[string]
	workspaces hostpath.Index[input.AgentWorkspace]
	shelves    []string          // the folders of skills for every agent
	workshops  map[string]string // by agent, the folder of the skills that it has learnt
}

// Barriers are none where there is no grants file.
func (g *Grants) Barriers() (barriers Barriers) {
	for _, item := range g.Shared().Protected {
		barriers.protected.Add(item.Path, item)
	}
	for _, folder := range g.Shared().Never {
		barriers.never.Add(folder, folder)
	}
	if cfg := g.look.inst.Config; cfg != nil && g.File().Found {
		barriers.workshops = map[string]string{}
		for _, agent := range cfg.Roster {
			barriers.workshops[agent.ID] = g.look.workshopOf(agent)
			workspace := input.AgentWorkspace{Agent: agent.ID, Path: g.look.Canon(agent.Workspace)}
			barriers.workspaces.Add(workspace.Path, workspace)
		}
	}
	barriers.shelves = g.look.Guard.SkillFolders()
	return barriers
}

// Over gives the protected paths, and those of the list never, at and above a canonical path.
func (b Barriers) Over(name string) (protected []input.AuditSensitivePath, never []string) {
	return b.protected.Over(name), b.never.Over(name)
}

// OthersWorkspaces gives those in which a canonical path lies, but for one agent's.
func (b Barriers) OthersWorkspaces(agent, name string) []input.AgentWorkspace {
	return slices.DeleteFunc(b.workspaces.Over(name), func(w input.AgentWorkspace) bool { return w.Agent == agent })
}
