package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/term"
)

type agentAndFolder struct{ agent, folder string }

// workerOf also names the agent that is marked as the default, so that no card escapes its grants by naming none.
func workerOf(cfg *config.Config, card board.WorkOrder) string {
	return cmp.Or(strings.TrimSpace(card.AgentID), cfg.Owner)
}

// ofCard is zero unless an agent would work on the card, and there is a file or the kernel holds that agent.
func (g *Grants) ofCard(card board.WorkOrder, workspace input.Workspace) input.CardGrants {
	cfg := g.look.inst.Config
	if cfg == nil || workerOf(cfg, card) == "" {
		return input.CardGrants{}
	}
	key := agentAndFolder{agent: workerOf(cfg, card)}
	if !g.File().Found && !cfg.Agent(key.agent).OnKernel() {
		return input.CardGrants{}
	}
	if named, _ := CardFolders(card.Workspace); named != "" && workspace.Absolute && !g.look.options.Running {
		key.folder = workspace.Path
	}
	facts := g.folders.get(key, func() input.CardGrants { return g.over(cfg.Agent(key.agent), key.folder) })
	facts.CardWord = term.ShellWord(card.ID)
	return facts
}

// over keeps only the paths at or above a folder. No other decides on it, and the policy's time grows with its input.
func (g *Grants) over(agent config.Agent, folder string) input.CardGrants {
	facts := input.CardGrants{Asked: true, Agent: input.GrantedAgent{ID: agent.ID, Grants: g.switches(agent.ID)}}
	facts.Kernel = agent.OnKernel()
	if folder == "" || !g.File().Binds(agent.ID) && !facts.Kernel {
		return facts
	}
	holds := func(path string) bool { return path == "/" || hostpath.ContainsSlashed(path, folder) }
	places := func(all []input.AuditPlace) (kept []input.AuditPlace) {
		for i := range all {
			if holds(all[i].Path) {
				kept = append(kept, input.AuditPlace{Path: all[i].Path})
			}
		}
		return kept
	}
	own, shared := g.Of(agent.ID), g.Shared()
	facts.Folder, facts.FolderWord = folder, term.ShellWord(folder)
	facts.Agent.Grants.Read, facts.Agent.Grants.Write = places(own.Read), places(own.Write)
	facts.Agent.Workspace.Path = g.look.Canon(agent.Workspace)
	if cwd := g.look.inst.Config.BeyondWorkspace(agent).Cwd; cwd != "" {
		facts.Agent.Cwd.Path = g.look.Canon(cwd)
	}
	facts.Shared.StateDir = shared.StateDir
	facts.Shared.Root.Path, facts.Shared.Media.Path = shared.Root.Path, shared.Media.Path
	for i, path := range shared.Never {
		if i == 0 || holds(path) { // any one binds an agent with no entry
			facts.Shared.Never = append(facts.Shared.Never, path)
		}
	}
	for _, item := range shared.Protected {
		if holds(item.Path) {
			facts.Shared.Protected = append(facts.Shared.Protected, item)
		}
	}
	return facts
}

// bounds gives what the file says of an agent, for an approval. It is nil while a mistake leaves that in doubt.
func (g *Grants) bounds(agent string) *approval.Bounds {
	return g.approved.get(agent, func() *approval.Bounds {
		file, bounds := g.File(), &approval.Bounds{}
		if file.Doubt(agent) != "" {
			return nil
		}
		if !file.Binds(agent) {
			return bounds
		}
		for _, item := range file.Never {
			bounds.Withheld = append(bounds.Withheld, g.look.Canon(item.Value))
		}
		entry, listed := file.Agents[agent]
		if listed {
			bounds.Withheld = append(bounds.Withheld, "the rest")
		}
		give := func(kind grants.Kind, value string) { bounds.Given = append(bounds.Given, string(kind)+" "+value) }
		for _, item := range slices.Concat(entry.Read, entry.Write) {
			give(grants.KindRead, g.look.Canon(item.Value))
		}
		for _, item := range entry.Write {
			give(grants.KindWrite, g.look.Canon(item.Value))
		}
		for _, item := range entry.MayAsk {
			give(grants.KindMayAsk, item.Value)
		}
		if entry.Network.On {
			give(grants.KindNetwork, "")
		}
		return bounds
	})
}
