package audit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/policy"
)

// gatherReach adds what takes agents past their own settings: sessions, tools, jobs and one another.
func (r *review) gatherReach(ctx context.Context) {
	gateway, config, release := &r.facts.Gateway, r.inst.Config, r.inst.Release
	gateway.WorkspaceAuthority = release.WorkspaceAuthority
	jobs, err := r.inst.CommandJobs(ctx)
	if err != nil {
		r.missed("scheduled jobs: %v", err)
	}
	for _, job := range jobs {
		if config == nil || !config.Agent(job.Agent).Listed {
			job.Agent = ""
		}
		gateway.Jobs = append(gateway.Jobs, policy.AuditJob(job))
	}
	if config == nil {
		return
	}
	for i, agent := range config.Roster {
		r.facts.Agents[i].Sessions = r.sessionFacts(ctx, agent)
	}
	for _, class := range slices.Sorted(maps.Keys(release.Reach.Classes)) {
		for name := range strings.FieldsSeq(release.Reach.Classes[class]) {
			gateway.Tools = append(gateway.Tools, policy.AuditTool{Name: name, Class: class})
		}
	}
	for _, provider := range config.Providers() {
		gateway.Providers = append(gateway.Providers, policy.AuditProvider(provider))
	}
	r.evidence.OpenChannels = config.OpenChannels()
	for _, channel := range r.evidence.OpenChannels {
		gateway.Channels = append(gateway.Channels, policy.AuditChannel(channel))
	}
	for _, name := range []string{"skills", "plugin-skills", "skill-library"} {
		gateway.ManagedSkills = append(gateway.ManagedSkills, r.judge.Canon(r.inst.State.Path(name)))
	}
	gateway.ClassifiedPlugins, gateway.Triggers = strings.Fields(release.Reach.ClassifiedPlugins), config.Triggers()
	gateway.Skills = r.places.all(config.SkillFolders())
	gateway.PeerMessages, gateway.Peers = config.PeerMessages()
}
