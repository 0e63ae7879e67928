package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
)

// owner is the session that a container is for.
type owner struct{ agentID, card, folder, session string }

// owners finds whose a container is: by its name, as OpenClaw does, and else by its label.
type owners struct {
	*review
	backend   string // of the engine whose containers these are
	byName    map[string]owner
	bySession map[string]board.WorkOrder
}

func (r *review) newOwners(backend string, all []container.Summary) owners {
	o := owners{r, backend, map[string]owner{}, map[string]board.WorkOrder{}}
	if !slices.ContainsFunc(all, r.mayBeSandbox) {
		return o
	}
	for _, card := range r.cards {
		key := ident.WorkerSessionKey(card.AgentID, card.Board, card.ID)
		o.bySession[strings.ToLower(key)] = card
		agent, ok := r.look.Agents.Of(card)
		if !ok {
			continue
		}
		stored := ident.StoredSessionKey(agent.ID, key)
		o.bySession[strings.ToLower(stored)] = card
		if !o.hosts(agent) || agent.Sandbox.Scope != "session" {
			continue
		}
		folder := r.foldersOf(agent, card)[0]
		for _, session := range slices.Compact([]string{key, stored}) {
			o.byName[r.look.Containers.Name(context.Background(), agent, folder, session)] = owner{
				agent.ID, card.ID, folder, session,
			}
		}
	}
	return o
}

// hosts reports whether the agent's containers are made on this engine.
func (o owners) hosts(agent config.Agent) bool {
	return agent.Sandbox.Mode != "off" && agent.Sandbox.Backend == o.backend
}

func (r *review) mayBeSandbox(c container.Summary) bool {
	return c.Kind != "" ||
		r.inst.Config != nil && slices.ContainsFunc(r.inst.Config.Roster, func(agent config.Agent) bool {
			return strings.HasPrefix(c.Name, agent.Sandbox.Docker.ContainerPrefix)
		})
}

// foldersOf lists the spellings under which OpenClaw may have mounted a session's folder, the gate's first.
func (r *review) foldersOf(agent config.Agent, card board.WorkOrder) []string {
	folders := []string{r.look.Canon(agent.Workspace), agent.Workspace}
	if folder, _ := facts.CardFolders(card.Workspace); folder != "" {
		return append([]string{r.look.Canon(folder), card.Workspace.Path}, folders...)
	}
	return folders
}

// of also reports whether today's config gives that owner a container of this name.
func (o owners) of(c container.Summary) (found owner, expected bool) {
	if found, ok := o.byName[c.Name]; ok {
		return found, true
	}
	session := c.Session()
	card := o.bySession[strings.ToLower(session)]
	cfg := o.inst.Config
	if cfg == nil {
		return owner{agentID: c.Agent(""), card: card.ID}, false
	}
	found = owner{agentID: c.Agent(cfg.UnassignedAgent), card: card.ID}
	if c.Kind != "sandbox" {
		return found, false
	}
	agents := cfg.Roster
	if found.agentID != "" {
		agents = []config.Agent{cfg.Agent(found.agentID)}
	}
	for _, agent := range agents {
		for _, folder := range o.foldersOf(agent, card) {
			if folder != "" && o.hosts(agent) && o.look.Containers.Name(context.Background(), agent, folder, session) == c.Name {
				return owner{agent.ID, card.ID, folder, session}, true
			}
		}
	}
	return found, false
}

func serves(c container.Summary) string {
	switch session := c.Session(); {
	case session == "":
		return "none"
	case session == "shared":
		return "shared"
	case strings.HasPrefix(session, "agent:") && strings.Count(session, ":") == 1:
		return "agent"
	case strings.Contains(session, "subagent:workboard-"):
		return "worker"
	}
	return "session"
}
