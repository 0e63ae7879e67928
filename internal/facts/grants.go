package facts

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/hostfiles"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/grants"
)

// Grants holds what the grants file says at one moment. It is read on first use.
type Grants struct {
	look   *Look
	file   memo[struct{}, grants.File]
	agents memo[string, input.AgentGrants]
	shared memo[struct{}, input.SharedGrants]

	folders  memo[agentAndFolder, input.CardGrants]
	approved memo[string, *approval.Bounds]
}

// File leaves out what has expired.
func (g *Grants) File() grants.File {
	return g.file.get(struct{}{}, func() grants.File { return ReadGrants(g.look.inst) })
}

// ReadGrants gives an installation's grants file without what has expired.
func ReadGrants(inst *openclaw.Installation) grants.File {
	return grants.Read(inst.State, inst.AgentIDs()).At(time.Now())
}

// BoundBy lists the agents of the roster that a file binds, or leaves in doubt. A config that did not load has none.
func BoundBy(file grants.File, cfg *config.Config) []string {
	ids := []string{}
	if cfg == nil {
		return ids
	}
	for _, agent := range cfg.Roster {
		if file.Binds(agent.ID) || file.Doubt(agent.ID) != "" {
			ids = append(ids, agent.ID)
		}
	}
	return ids
}

// Of gives what the file says of one agent.
func (g *Grants) Of(agent string) input.AgentGrants {
	return g.agents.get(agent, func() input.AgentGrants {
		entry, facts := g.File().Agents[agent], g.switches(agent)
		facts.Read, facts.Write = g.places(entry.Read), g.places(entry.Write)
		for _, item := range entry.MayAsk {
			facts.MayAsk = append(facts.MayAsk, item.Value)
		}
		return facts
	})
}

// switches is [Grants.Of] without the lists.
func (g *Grants) switches(agent string) input.AgentGrants {
	entry, listed := g.File().Agents[agent]
	return input.AgentGrants{
		Problem: g.File().Doubt(agent), Listed: listed, Host: entry.Host.On, Network: entry.Network.On,
		RequireApproval: entry.RequireApproval,
	}
}

func (g *Grants) places(items []grants.Item) (places []input.AuditPlace) {
	for _, item := range items {
		places = append(places, g.place(item.Value))
	}
	return places
}

// place searches no folder, so that its cost does not grow with what is granted.
func (g *Grants) place(path string) input.AuditPlace {
	return g.look.Places.describe(path, g.look.Guard.listedAround)
}

// Shared gives what holds for every agent that is bound, or on the sandbox back end remit.
func (g *Grants) Shared() input.SharedGrants {
	if !g.File().Found && !someOnKernel(g.look.inst.Config) {
		return input.SharedGrants{}
	}
	return g.always()
}

// always gives the protected paths even where there is no file.
func (g *Grants) always() input.SharedGrants {
	return g.shared.get(struct{}{}, func() input.SharedGrants {
		state := g.look.inst.State
		shared := input.SharedGrants{
			StateDir: g.look.Canon(state.Dir), Protected: g.protected(),
			Root: g.place(string(filepath.Separator)), Media: g.place(state.Path("media")),
		}
		shared.Programs, shared.LooseLinks = g.look.Guard.Programs(), g.looseLinks("")
		shared.Root.Path, shared.Root.Stored = "/", "" // it stands for every drive
		for _, item := range g.File().Never {
			shared.Never = append(shared.Never, g.look.Canon(item.Value))
		}
		return shared
	})
}

// protected adds what no mount can have without a listed path, and a grant can: each state directory itself, the
// copies of the config, and the files of variables. It also has what is protected by its name alone, where a grant to
// write names that.
func (g *Grants) protected() []input.AuditSensitivePath {
	guard, state := g.look.Guard, g.look.inst.State
	guard.Host()
	stateDir := g.look.Canon(state.Dir)
	byPath := map[string]input.AuditSensitivePath{
		stateDir: {Path: stateDir, Kind: hostfiles.OpenClaw, What: "OpenClaw's state", Except: []string{stateDir}},
	}
	// Each agent has protected folders in this one. Hiding it whole keeps exceptions from growing with the roster.
	agents := g.look.Canon(state.Path("agents"))
	if len(g.place(agents).AboveWorkspaceOf) == 0 {
		byPath[agents] = input.AuditSensitivePath{
			Path: agents, Kind: hostfiles.OpenClaw, What: "the agents' own state", Except: []string{agents},
		}
	}
	folder, own := filepath.Split(state.ConfigPath)
	for _, name := range append(lenient.NamesIn(folder), own+".bak") {
		if strings.HasPrefix(name, own+".") {
			path := g.look.Canon(filepath.Join(folder, name))
			byPath[path] = input.AuditSensitivePath{Path: path, Kind: hostfiles.OpenClaw, What: "a copy of OpenClaw's config"}
		}
	}
	// The Gateway takes variables from the folder that it starts in, which as a service is the home.
	for _, beside := range []string{folder, state.UserHome} {
		path := g.look.Canon(filepath.Join(beside, ".env"))
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			byPath[path] = input.AuditSensitivePath{Path: path, Kind: hostfiles.Credentials, What: "the Gateway's variables"}
		}
	}
	for _, other := range hostfiles.OtherProfiles(state) {
		if path := g.look.Canon(other); path != stateDir {
			byPath[path] = input.AuditSensitivePath{
				Path: path, Kind: hostfiles.OpenClaw, What: hostfiles.OtherProfile, Except: []string{path},
			}
		}
	}
	maps.Copy(byPath, guard.byPath)
	for _, entry := range g.File().Agents {
		for _, item := range entry.Write {
			for _, named := range guard.over(g.look.Canon(item.Value)) {
				byPath[named.Path] = named
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b input.AuditSensitivePath) int {
		return strings.Compare(a.Path, b.Path)
	})
}
