package sandbox

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/container"
)

// Listing is every container of OpenClaw's on one engine, whichever installation made it.
type Listing struct {
	Endpoint   string   `json:"endpoint"`
	Containers []Listed `json:"containers"` // by name
	Notes      []string `json:"notes"`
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
}

// List asks the engine for OpenClaw's containers. An engine that does not answer is an error.
func List(ctx context.Context, opts Options) (Listing, error) {
	install, err := opts.open(ctx)
	if err != nil {
		return Listing{}, err
	}
	defer install.Close()
	engine := container.Connect(install.Env())
	defer engine.Close()
	all, err := engine.List(ctx)
	if err != nil {
		return Listing{}, err
	}

	list := Listing{Endpoint: engine.Endpoint(), Containers: []Listed{}, Notes: append([]string{}, install.Notes...)}
	unassigned := ""
	if install.ConfigErr != nil {
		list.Notes = append(list.Notes, fmt.Sprintf("the agent of unassigned cards is unknown: %v", install.ConfigErr))
	} else {
		unassigned = install.Config.UnassignedAgent
		for _, agent := range install.Config.Roster {
			if agent.Sandbox.Mode != "off" && agent.Sandbox.Backend != "docker" {
				list.Notes = append(list.Notes, fmt.Sprintf("agent %s has the backend %s, whose containers remit cannot list",
					agent.ID, agent.Sandbox.Backend))
			}
		}
	}
	for _, c := range all {
		if c.Kind != "" {
			list.Containers = append(list.Containers, Listed{
				ID: c.ID, Name: c.Name, Kind: c.Kind, AgentID: c.Agent(unassigned), CardID: c.Card(),
				ScopeKey: c.SessionKey, Running: c.Running, Status: c.Status,
			})
		}
	}
	return list, nil
}
