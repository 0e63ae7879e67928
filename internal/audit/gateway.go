package audit

import (
	"context"

	"github.com/remit/remit/internal/input"
)

// gatherReach adds what takes agents past their own settings: sessions, tools, jobs and one another.
func (r *review) gatherReach(ctx context.Context) {
	r.facts.Gateway = r.look.Gateway()
	gateway, cfg := &r.facts.Gateway, r.inst.Config
	jobs, err := r.look.Jobs(ctx)
	if err != nil {
		r.missed("scheduled jobs: %v", err)
	}
	gateway.Jobs, gateway.Services = jobs.OnHost, r.look.LocalServices()
	if cfg == nil {
		return
	}
	for i, agent := range cfg.Roster {
		facts := &r.facts.Agents[i]
		facts.SideRuntimes = append(facts.SideRuntimes, jobs.Runtimes[agent.ID]...)
		facts.Sessions, err = r.look.StoredSessions(ctx, agent)
		if err != nil {
			r.missed("what the sessions of agent %s override: %v", agent.ID, err)
		}
	}
	for i, tool := range gateway.Tools {
		if r.facts.Config.Workboard != workboardOn && tool.Plugin == "workboard" {
			gateway.Tools[i].Class = "none"
		}
	}
	r.evidence.OpenChannels = cfg.OpenChannels()
	for _, channel := range r.evidence.OpenChannels {
		gateway.Channels = append(gateway.Channels, input.AuditChannel(channel))
	}
}
