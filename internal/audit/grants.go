package audit

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/grants"
)

// GrantsUse says what a review made of the grants file.
type GrantsUse struct {
	File string `json:"file"`
	// Counted is true when the access and the findings are those that the grants leave.
	Counted bool `json:"counted"`
	// Assumed is true when they are counted for a proposal, though no Gateway has proved that it enforces them.
	Assumed bool `json:"assumed"`
	// Reason is why there is no such proof.
	Reason string `json:"reason,omitempty"`
	// Plugin has the settings that decide what the plugin runs, and on what.
	Plugin []string `json:"plugin,omitempty"`
	// Bound has the agents that the file narrows, and InDoubt those for which a mistake in it keeps it from counting.
	Bound   []string `json:"bound"`
	InDoubt []string `json:"inDoubt,omitempty"`
	Never   []string `json:"never"`
	// Protected has the other paths that a wider grant does not give.
	Protected Protected `json:"protected"`
}

// Protected is a sorted list of paths that are excepted from so many entries that a report sums them up.
type Protected []string

// ProtectedOf leaves out the paths that the operator has named in never.
func ProtectedOf(shared input.SharedGrants) Protected {
	protected := []string{}
	for _, item := range shared.Protected {
		protected = append(protected, item.Path)
	}
	return except(protected, shared.Never)
}

// Split divides an entry's exceptions into those that the operator has named and those of the list.
func (p Protected) Split(except []string) (named, protected []string) {
	for _, path := range except {
		_, found := slices.BinarySearch(p, path)
		if found {
			protected = append(protected, path)
		} else {
			named = append(named, path)
		}
	}
	return named, protected
}

// Protected is empty if the review found no grants file.
func (e Evidence) Protected() Protected { return e.grants().Protected }

func (e Evidence) grants() GrantsUse { return *cmp.Or(e.Grants, &GrantsUse{}) }

// unenforced reports whether there is a grants file that the review does not count.
func (e Evidence) unenforced() bool { return e.Grants != nil && !e.Grants.Counted }

// grantedKind is a path that the grants leave of one that OpenClaw gives.
const grantedKind = "granted"

// gatherGrants notes what the file says. An agent in doubt is given all that it has without the file.
func (r *review) gatherGrants() {
	file, shared := r.look.Grants.File(), r.look.Grants.Shared()
	if !file.Found {
		return
	}
	use := &GrantsUse{File: r.inCheckout(file.Path), Bound: []string{}, Never: append([]string{}, shared.Never...)}
	use.Protected = ProtectedOf(shared)
	for _, agent := range r.facts.Agents {
		switch {
		case agent.Grants.Problem != "":
			use.InDoubt = append(use.InDoubt, agent.ID)
		case file.Binds(agent.ID):
			use.Bound = append(use.Bound, agent.ID)
		}
	}
	for _, agents := range [][]input.AuditAgent{r.facts.Agents, r.facts.Unlisted} {
		for i, agent := range agents {
			if agent.Grants.Problem != "" {
				agents[i].Grants = input.AgentGrants{Listed: true, Host: true}
			}
		}
	}
	r.evidence.Grants = use
	r.facts.Grants = input.AuditGrants{Bound: use.Bound, InDoubt: use.InDoubt}
	for _, mistake := range file.Mistakes {
		r.facts.Grants.Mistakes = append(r.facts.Grants.Mistakes, mistake.Message)
	}
}

// settleGrants takes the grants out of the facts, unless the plugin enforces them.
func (r *review) settleGrants(baseline *Baseline) {
	r.enforcedFacts = r.facts
	use := r.evidence.Grants
	if use == nil {
		return
	}
	obstacle, reason := r.obstacleToGrants()
	// A pull request is judged where no Gateway runs, and must be judged as its baseline was.
	use.Assumed = obstacle == "unasked" && r.isProposal() && (baseline == nil || !baseline.evidence.unenforced())
	// A confined agent cannot run at all without the plugin, so a Gateway that is down leaves no doubt about it.
	inQuestion := func(agent input.AuditAgent) bool { return !confined(agent) && slices.Contains(use.Bound, agent.ID) }
	allConfined := len(use.Bound) > 0 && !slices.ContainsFunc(r.facts.Agents, inQuestion)
	use.Counted, use.Reason = obstacle == "" || use.Assumed || obstacle == "unasked" && allConfined, reason
	use.Plugin = r.facts.Plugin.Settings
	r.facts.Grants.AsInBaseline = use.Assumed && baseline != nil &&
		slices.Equal(baseline.evidence.grants().Plugin, use.Plugin)
	if !use.Counted {
		r.facts.Grants.Obstacle, r.facts.Grants.Reason = obstacle, reason
		r.facts = withoutGrants(r.facts)
		for i, agent := range r.facts.Agents {
			if obstacle == "unasked" && confined(agent) {
				r.facts.Agents[i].Grants.Unhooked = false
			}
		}
	}
}

// obstacleToGrants gives a value of [input.AuditGrants.Obstacle], and its words.
func (r *review) obstacleToGrants() (obstacle, reason string) {
	switch plugin := r.facts.Plugin; {
	case plugin.State == "absent":
		return "absent", "the plugin is not installed"
	case len(plugin.DisabledBy) > 0:
		return "disabled", "the config turns the plugin off"
	case plugin.Mode == "observe" || plugin.ConfiguredMode == "observe":
		return "observing", "the plugin only observes"
	case r.plugin.HoldsGrants:
		return "", ""
	case plugin.Failure.Kind == "unasked":
		return "unasked", "no Gateway could be asked"
	case r.plugin.Enforcing:
		return "outdated", "the Gateway runs a plugin from before grants"
	}
	return "not in force", "the plugin is not in force"
}

func onKernel(agent input.AuditAgent) bool { return agent.Sandbox.Backend == input.OwnBackend }

func confined(agent input.AuditAgent) bool { return onKernel(agent) && agent.Sandbox.Mode == "all" }

// withoutGrants leaves what the sandbox back end remit goes by. Without the plugin, an agent on it cannot run at all.
func withoutGrants(facts input.Audit) input.Audit {
	walled := slices.ContainsFunc(facts.Agents, onKernel) || slices.ContainsFunc(facts.Unlisted, onKernel)
	unbound := func(agents []input.AuditAgent) []input.AuditAgent {
		agents = slices.Clone(agents)
		for i := range agents {
			if !onKernel(agents[i]) {
				agents[i].Grants = input.AgentGrants{}
			}
			agents[i].Grants.Unhooked = walled
		}
		return agents
	}
	facts.Agents, facts.Unlisted = unbound(facts.Agents), unbound(facts.Unlisted)
	if !walled {
		facts.Gateway.Grants = input.SharedGrants{}
	}
	return facts
}

// grantsSetting stands for the grants file, where a finding names the setting that it is about.
const grantsSetting = "grants"

// lineInGrants gives the line of the mistake, the path or the entry that a finding is about, or else the first.
func lineInGrants(file grants.File, f Finding, canon func(string) string) int {
	for _, mistake := range file.Mistakes {
		if mistake.Message == f.Message {
			return max(mistake.Line, 1)
		}
	}
	entry := file.Agents[f.Subject.ID]
	for _, item := range slices.Concat(entry.Write, entry.Read) {
		if canon(item.Value) == f.Path {
			return item.Line
		}
	}
	return max(entry.Line, 1)
}
