package audit

import (
	"context"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

// gatherReach adds what takes agents past their own settings: sessions, tools, jobs and one another.
func (r *review) gatherReach(ctx context.Context) {
	r.facts.Gateway = r.look.Gateway()
	gateway, cfg := &r.facts.Gateway, r.inst.Config
	jobs, err := r.inst.Jobs(ctx)
	if err != nil {
		r.missed("scheduled jobs: %v", err)
	}
	for _, job := range jobs {
		if cfg == nil || !cfg.Agent(job.Agent).Listed {
			job.Agent = ""
		}
		if job.Command || job.Script && (cfg == nil || cfg.CodeModeOnHost(cfg.Agent(job.Agent))) {
			gateway.Jobs = append(gateway.Jobs, input.AuditJob{Name: job.Name, Agent: job.Agent})
		}
	}
	if cfg == nil {
		return
	}
	for i, agent := range cfg.Roster {
		facts := &r.facts.Agents[i]
		facts.Sessions = r.sessionFacts(ctx, agent)
		for _, job := range jobs {
			if job.Agent == agent.ID && job.Model != "" {
				facts.SideRuntimes = append(facts.SideRuntimes,
					r.look.Agents.RuntimeFacts(cfg.Runtimes(agent, config.Session{}, job.Model))...)
			}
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
