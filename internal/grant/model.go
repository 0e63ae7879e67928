package grant

import (
	"context"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// What keeps an agent out of a path that it was granted.
const (
	BySandbox       = "sandbox"
	ByWorkspaceOnly = "workspaceOnly"
	ByTools         = "tools"
)

// standing is the model's answer on one agent.
type standing struct {
	Bound bool `json:"bound"`
	// Contained is true if its settings put all its sessions in a container that has no more than its grants.
	Contained bool `json:"contained"`
	// Kernel says whether that holds its commands and file tools: no, alone, or with the plugin.
	Kernel          string           `json:"kernel"`
	Paths           []input.HeldPath `json:"paths"`
	Idle            []idlePath       `json:"idle"`
	ProtectedWrites []protectedWrite `json:"protectedWrites"`
}

// idlePath is granted, but OpenClaw does not give it.
type idlePath struct {
	input.HeldPath
	KeptOutBy string `json:"keptOutBy"`
}

type protectedWrite struct {
	Path string `json:"path"`
	What string `json:"what"`
}

// ModelFacts is the part of [input.Audit] that the questions of remit.grant read.
type ModelFacts struct {
	Agents  []input.AuditAgent `json:"agents"`
	Gateway input.AuditGateway `json:"gateway"`
}

// view is an installation with the facts of its agents.
type view struct {
	inst    *openclaw.Installation
	look    *facts.Look
	facts   ModelFacts
	pathMap []string
	allGaps []gaps.Gap // nil until they are asked for
}

func openView(ctx context.Context, where Where) (*view, error) {
	policy.Prepare("grant.standings")
	inst, err := openclaw.Open(ctx, where.Location, "")
	if err != nil {
		return nil, err
	}
	look, err := facts.NewLook(inst, facts.Options{PathMap: where.PathMap, RuleFiles: facts.Rules(inst.State).Sources()})
	if err != nil {
		inst.Close()
		return nil, err
	}
	v := &view{inst: inst, look: look, pathMap: where.PathMap}
	if inst.Config != nil {
		for _, agent := range inst.Config.Roster {
			v.facts.Agents = append(v.facts.Agents, look.Agent(agent))
		}
		v.facts.Gateway = look.Gateway()
	}
	return v, nil
}

func (v *view) close() {
	v.look.Close()
	v.inst.Close()
}

// standings answers for the agents that are wanted, by id.
func (v *view) standings(ctx context.Context, wanted func(agent string) bool) (map[string]standing, error) {
	asked := ModelFacts{Gateway: v.facts.Gateway}
	for _, agent := range v.facts.Agents {
		if wanted(agent.ID) {
			asked.Agents = append(asked.Agents, agent)
		}
	}
	return policy.Ask[map[string]standing](ctx, "grant.standings", asked)
}
