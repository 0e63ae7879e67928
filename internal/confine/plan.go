// Package confine puts agents on remit's sandbox back end, and takes that back. Start with [Prepare] or [PrepareUndo].
package confine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/plugin/install"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

// Plan is what confining some agents would do. Nothing has changed before [Plan.Apply].
type Plan struct {
	Agents []*Agent `json:"agents"`
	// LeftOut are those that a request for all does not take.
	LeftOut []LeftOut           `json:"leftOut"`
	Plugin  *install.Plan       `json:"plugin,omitempty"`
	Config  narrow.ConfigChange `json:"config"`
	// File is the grants file, and Changes are its edits.
	File    string              `json:"file"`
	Changes []grants.Difference `json:"changes"`
	grant.Outlook
	// Restart is true when a running Gateway will not take the change up by itself.
	Restart bool `json:"restart"`
	// Backend is what a running Gateway has shown after the change.
	Backend *status.Backend `json:"backend,omitempty"`
	// Refusal says why remit will not make the change.
	Refusal string   `json:"refusal,omitempty"`
	Applied bool     `json:"applied"`
	Notes   []string `json:"-"`

	where    grant.Where
	request  Request
	settings []policy.Setting
	grants   *grants.Draft
	frame    grants.Frame // of the grants, before the draft
	resumes  bool         // an earlier run did not get to its end

	gatewayRan bool
}

// Agent is one that the plan confines, or finds confined.
type Agent struct {
	ID      string `json:"id"`
	Network bool   `json:"network"`
	// LostTools says why each goes.
	LostTools map[string]string `json:"lostTools"`
	// Toolchains are on PATH and under the home, where its commands will not find them.
	Toolchains []string `json:"toolchains"`

	had prospect
}

// LeftOut is an agent that stays as it is.
type LeftOut struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Prepare changes nothing. It is an error that no sandbox starts for the Gateway.
func Prepare(ctx context.Context, where grant.Where, request Request) (*Plan, error) {
	policy.Prepare(prospectsQuestion)
	grant.PrepareOutlook()
	s, err := open(ctx, where)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if _, err := request.among(s.AgentIDs()); err != nil {
		return nil, err
	}
	if err := s.prove(ctx); err != nil {
		return nil, err
	}
	outdated, err := s.askGateway(ctx)
	if err != nil {
		return nil, err
	}
	p, err := s.draft(ctx, request)
	if err != nil || p.Refusal != "" || len(p.Agents) == 0 {
		return p, err
	}
	p.Restart = p.Restart || outdated
	return p, p.foresee(ctx, s)
}

// draft makes the edits to the texts of the files as they are now.
func (s *site) draft(ctx context.Context, request Request) (p *Plan, err error) {
	p = &Plan{
		File: grants.Path(s.State), Config: narrow.DraftConfig(s.Installation, nil), where: s.where, request: request,
		Agents: []*Agent{}, LeftOut: []LeftOut{},
	}
	p.grants, err = openGrants(s)
	if err != nil {
		return nil, err
	}
	p.frame = p.grants.Frame()
	if err := p.choose(ctx, s); err != nil || p.Refusal != "" || len(p.Agents) == 0 {
		return p, err
	}
	if err := p.draftPlugin(ctx, s); err != nil || p.Refusal != "" {
		return p, err
	}
	for _, agent := range p.Agents {
		if err := edit(s, p.grants, p.grantsFor(s, agent)); err != nil {
			return nil, err
		}
		p.settings = append(p.settings, s.sandboxSettings(agent)...)
		p.resumes = p.resumes || s.record.Agents[agent.ID].Unfinished
	}
	p.Changes = grants.Diff(p.grants.Before(), p.grants.After())
	if err := p.draftConfig(ctx, s); err != nil {
		return nil, err
	}
	p.Restart = !p.Plugin.Empty() && p.Plugin.Restart || p.Config.Pending() && !s.reloads()
	return p, nil
}

func (p *Plan) choose(ctx context.Context, s *site) error {
	ids, err := p.request.among(s.AgentIDs())
	if err != nil {
		return err
	}
	had, err := p.presentProspects(ctx, s, ids)
	if err != nil {
		return err
	}
	entries := p.grants.Before().At(time.Now()).Agents
	var refusals []string
	for _, id := range ids {
		unheld := hostRuntime(had[id])
		switch {
		case unheld != "" && p.request.All:
			p.LeftOut = append(p.LeftOut, LeftOut{id, "it " + unheld})
		case unheld != "":
			refusals = append(refusals, "agent "+id+" "+unheld)
		case p.request.All && entries[id].Host.On && !s.record.Agents[id].Unfinished:
			p.LeftOut = append(p.LeftOut, LeftOut{id, "the grants give it the host. To confine it all the same, name it"})
		default:
			p.Agents = append(p.Agents, &Agent{ID: id, LostTools: map[string]string{}, had: had[id]})
		}
	}
	p.Refusal = strings.Join(refusals, "; and ")
	return nil
}

// presentProspects stands an empty grants file in for none, since only with a file is the model told what is protected.
func (p *Plan) presentProspects(ctx context.Context, s *site, ids []string) (map[string]prospect, error) {
	if p.frame.File {
		return s.prospects(ctx, ids)
	}
	withFile, err := open(ctx, p.where.With(map[string]string{p.File: "{}"}))
	if err != nil {
		return nil, err
	}
	defer withFile.Close()
	return withFile.prospects(ctx, ids)
}

func hostRuntime(had prospect) string {
	if len(had.HostRuntimes) == 0 {
		return ""
	}
	runtime := had.HostRuntimes[0]
	return fmt.Sprintf("runs on the runtime %s (by %s), whose own tools work on the host, where no sandbox holds them. "+
		"First give it models that run on OpenClaw's own runtime", runtime.ID, runtime.Via)
}

// draftPlugin keeps the mode of a plugin that is installed, which is the operator's choice for other agents too.
func (p *Plan) draftPlugin(ctx context.Context, s *site) (err error) {
	p.Plugin, err = install.PlanInstall(ctx, s.Installation, install.Settings{PathMap: s.where.PathMap})
	switch {
	case err != nil:
		return err
	case len(p.Plugin.Obstacles) > 0:
		p.Refusal = "the sandbox comes with remit's plugin, but " + p.Plugin.Obstacles[0]
	case p.Plugin.ByHand != "":
		p.Refusal = "the config cannot be edited: " + p.Plugin.ByHand
	}
	return nil
}

// draftConfig asks the model what the sandbox's settings still leave open, and closes that.
func (p *Plan) draftConfig(ctx context.Context, s *site) error {
	p.settings = append(p.settings, s.commonSettings()...)
	if !p.takeSettings(s) {
		return nil
	}
	sandboxed, err := open(ctx, p.drafted())
	if err != nil {
		return err
	}
	defer sandboxed.Close()
	would, err := sandboxed.prospects(ctx, p.ids())
	if err != nil {
		return err
	}
	for _, agent := range p.Agents {
		p.settings = append(p.settings, s.toolSettings(agent, sandboxed.Config, would[agent.ID])...)
		agent.noteLosses(s, would[agent.ID])
	}
	open, err := gaps.Find(ctx, sandboxed.Installation, s.where.PathMap...)
	for _, gap := range open {
		if p.concerns(gap.Agent) {
			p.settings = append(p.settings, gap.Set...)
		}
	}
	p.takeSettings(s)
	return err
}

func (p *Plan) takeSettings(s *site) (drafted bool) {
	p.settings = lastOfEach(p.settings)
	p.Config = narrow.DraftConfig(s.Installation, p.settings)
	if p.Config.Refusal != "" {
		p.Refusal = "the config cannot be edited: " + p.Config.Refusal
	}
	return p.Refusal == ""
}

// drafted is the installation as the plan would leave it, less the plugin, which gives no agent anything.
func (p *Plan) drafted() grant.Where { return p.where.With(p.Config.Texts(), textOf(p.File, p.grants)) }

func (p *Plan) foresee(ctx context.Context, s *site) (err error) {
	p.Outlook, err = grant.Foresee(ctx, p.drafted(), p.concerns)
	if err != nil {
		return err
	}
	entries := p.grants.After().At(time.Now()).Agents
	for _, agent := range p.Agents {
		agent.Network = entries[agent.ID].Network.On
		gained := slices.DeleteFunc(p.Effect.GainedTools[agent.ID], s.isUnloaded)
		delete(p.Effect.GainedTools, agent.ID)
		if len(gained) > 0 {
			p.Effect.GainedTools[agent.ID] = gained
		}
		agent.Toolchains = append([]string{}, s.toolchainsBeyond(agent.ID, entries[agent.ID])...)
	}
	p.Cautions = append(p.cautions(s), p.Cautions...)
	return nil
}

func (p *Plan) ids() (ids []string) {
	for _, agent := range p.Agents {
		ids = append(ids, agent.ID)
	}
	return ids
}

func (p *Plan) concerns(id string) bool {
	return slices.ContainsFunc(p.Agents, func(agent *Agent) bool { return agent.ID == id })
}

// Pending reports whether there is something to write.
func (p *Plan) Pending() bool {
	if p.Refusal != "" || len(p.Agents) == 0 {
		return false
	}
	return p.resumes || !p.Plugin.Empty() || p.Config.Pending() || p.grants.Changed()
}
