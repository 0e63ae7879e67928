package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
)

// Listing is every container of OpenClaw's on the engines that the agents use, whichever installation made it.
type Listing struct {
	Endpoint   string   `json:"endpoint"`   // the addresses of the engines that answered, joined by commas
	Containers []Listed `json:"containers"` // by engine and name
	Notes      []string `json:"notes"`
	// Confined lists the agents on the sandbox back end remit, which have no container.
	Confined []string `json:"confined,omitempty"`
	// SharedBy gives the agents that the config sends to each container of shared scope, by its id.
	SharedBy map[string][]string `json:"sharedBy,omitempty"`
}

// Listed is a container, with what its labels say about it.
type Listed struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Kind     string `json:"kind"`    // "sandbox" or "browser"
	AgentID  string `json:"agentId"` // empty if agents share it
	CardID   string `json:"cardId"`  // empty unless it serves one card's worker
	ScopeKey string `json:"scopeKey"`
	Running  bool   `json:"running"`
	Status   string `json:"status"`
	Backend  string `json:"backend"` // "docker" or "podman"
}

// List asks the engines for OpenClaw's containers. It is an error when none answers, and a note
// when one of two does not, or when the only sandboxes are on the back end remit.
func List(ctx context.Context, opts Options) (Listing, error) {
	install, err := opts.open(ctx)
	if err != nil {
		return Listing{}, err
	}
	defer install.Close()

	list := Listing{Containers: []Listed{}, Notes: append([]string{}, install.Notes...), SharedBy: map[string][]string{}}
	unassigned, needsEngine := "", false
	if install.ConfigErr != nil {
		list.Notes = append(list.Notes, fmt.Sprintf("the agent of unassigned cards is unknown: %v", install.ConfigErr))
	} else {
		unassigned = install.Config.UnassignedAgent
		for _, agent := range install.Config.Roster {
			switch {
			case agent.Sandbox.Mode == "off":
			case agent.Sandbox.Backend == input.OwnBackend:
				list.Confined = append(list.Confined, agent.ID)
			case container.Supported(install.Release, agent.Sandbox.Backend):
				needsEngine = true
			default:
				list.Notes = append(list.Notes, fmt.Sprintf("agent %s has the backend %s, whose containers remit cannot list",
					agent.ID, agent.Sandbox.Backend))
			}
		}
	}
	var answered []string
	var failures []error
	sharers := container.FindSharers(install)
	for _, backend := range container.Backends(install) {
		engine := container.ConnectTo(backend, install.Env())
		all, err := engine.List(ctx)
		engine.Close()
		if err != nil && !needsEngine && len(list.Confined) > 0 {
			return list, nil // it was asked only for what is left from before
		}
		if err != nil {
			failures, list.Notes = append(failures, err), append(list.Notes, err.Error())
			continue
		}
		answered = append(answered, engine.Endpoint())
		for _, c := range all {
			if c.Kind != "" {
				list.Containers = append(list.Containers, Listed{
					ID: c.ID, Name: c.Name, Kind: c.Kind, AgentID: c.Agent(unassigned), CardID: c.Card(),
					ScopeKey: c.SessionKey, Running: c.Running, Status: c.Status, Backend: backend,
				})
			}
			if agents := sharers.Of(backend, c.Name); len(agents) > 0 {
				list.SharedBy[c.ID] = agents
			}
		}
	}
	if len(answered) == 0 {
		return Listing{}, errors.Join(failures...)
	}
	list.Endpoint = strings.Join(answered, ", ")
	return list, nil
}
