package facts

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/config"
)

// The files by which the folder of OpenClaw's package, and that of a plugin, are known.
const (
	openClawMark = "openclaw.mjs"
	pluginMark   = "openclaw.plugin.json"
)

// Installs reports whether a skill's folder is among those for every agent, is one that this agent has learnt, or came
// with OpenClaw or a plugin.
func (b Barriers) Installs(agent, skill string) bool {
	holds := func(shelf string) bool { return shelf != "" && hostpath.ContainsSlashed(shelf, skill) }
	if slices.ContainsFunc(b.shelves, holds) || holds(b.workshops[agent]) {
		return true
	}
	shelf := path.Dir(skill)
	return isPart(shelf, "skills", openClawMark) || isPart(shelf, "custodian-skills", openClawMark) ||
		isPart(shelf, "skills", pluginMark)
}

// ManualAt gives the documentation that came with OpenClaw, if a canonical folder is that or lies in it.
func ManualAt(folder string) string {
	for above := range upwards(folder) {
		if isPart(above, "docs", openClawMark) {
			return above
		}
	}
	return ""
}

// isPart reports whether a folder has that name, and lies at the top of a package with that mark.
func isPart(folder, name, mark string) bool {
	if path.Base(folder) != name {
		return false
	}
	_, err := os.Stat(path.Join(path.Dir(folder), mark))
	return err == nil
}

func (l *Look) workshopOf(agent config.Agent) string {
	agentDir := l.inst.State.Path("agents", agent.ID, "agent")
	if written := l.inst.Config.EntryOf(agent).Get("agentDir").Text(); written != "" {
		agentDir = l.inst.State.Resolve(written)
	}
	return l.Canon(filepath.Join(agentDir, "workshop-skills"))
}
