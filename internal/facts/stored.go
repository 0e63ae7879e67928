package facts

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

// StoredSessions gives one of an agent's sessions for each distinct set of overrides.
func (l *Look) StoredSessions(ctx context.Context, agent config.Agent) (facts []input.AuditSession, err error) {
	sessions, err := l.inst.Overrides(ctx, agent.ID)
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(sessions)) {
		stored := l.StoredSession(agent, key, sessions[key])
		overrides := fmt.Sprintf("%q %q %q",
			[]string{stored.ExecHost, stored.ExecNode, stored.SandboxMode, stored.Permission, stored.Root.Stored},
			stored.Runtimes, stored.Worktree.Path)
		if !seen[overrides] {
			seen[overrides] = true
			facts = append(facts, stored)
		}
	}
	return facts, err
}

// Jobs holds what the scheduled jobs add to their agents' reach.
type Jobs struct {
	// OnHost lists those that run a command or a script on the host.
	OnHost []input.AuditJob
	// Runtimes has those of the models that jobs name, by agent.
	Runtimes map[string][]input.Runtime
}

// Jobs reads those that are switched on.
func (l *Look) Jobs(ctx context.Context) (Jobs, error) {
	cfg, jobs := l.inst.Config, Jobs{Runtimes: map[string][]input.Runtime{}}
	stored, err := l.inst.Jobs(ctx)
	for _, job := range stored {
		if cfg != nil && job.Model != "" {
			runtimes := cfg.Runtimes(cfg.Agent(job.Agent), config.Session{}, job.Model)
			jobs.Runtimes[job.Agent] = append(jobs.Runtimes[job.Agent], l.Agents.RuntimeFacts(runtimes)...)
		}
		if cfg == nil || !cfg.Agent(job.Agent).Listed {
			job.Agent = ""
		}
		if job.Command || job.Script && (cfg == nil || cfg.CodeModeOnHost(cfg.Agent(job.Agent))) {
			jobs.OnHost = append(jobs.OnHost, input.AuditJob{Name: job.Name, Agent: job.Agent})
		}
	}
	return jobs, err
}
