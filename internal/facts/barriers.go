package facts

import (
	"os"
	"path"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// Barriers tells what lies between a bound agent and any path. Unlike its look, it is safe for concurrent use.
type Barriers struct {
	protected  hostpath.Index[input.AuditSensitivePath]
	never      hostpath.Index[string]
	workspaces hostpath.Index[input.AgentWorkspace]
	shelves    []string // the folders of skills for every agent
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
		for _, agent := range cfg.Roster {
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

// Installs reports whether a skill's folder is among those for every agent, or came with OpenClaw or a plugin.
func (b Barriers) Installs(skill string) bool {
	if slices.ContainsFunc(b.shelves, func(shelf string) bool { return hostpath.ContainsSlashed(shelf, skill) }) {
		return true
	}
	shelf := path.Dir(skill)
	return path.Base(shelf) == "skills" && slices.ContainsFunc(packageMarks, func(mark string) bool {
		_, err := os.Stat(path.Join(path.Dir(shelf), mark))
		return err == nil
	})
}

var packageMarks = []string{"openclaw.mjs", "openclaw.plugin.json"}
