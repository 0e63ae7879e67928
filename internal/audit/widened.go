package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// comparison puts the differences between a baseline and a review to the policy.
type comparison struct {
	*review
	then, now  *graph.Holdings
	earlier    Evidence
	containers map[string]input.AuditContainer // by name
	workspaces map[string][]string             // the agents of each
	// A change names no path and no holder, so any number of differences come to a few questions.
	verdicts map[input.AuditChange]changeVerdict
	noted    map[input.AuditGain]bool
	never    []string // of both times
	// asIfEnforced is true while the agents are compared as the grants leave them.
	asIfEnforced bool
	err          error
}

// changeVerdict is what the policy makes of a difference.
type changeVerdict struct {
	// Gain is what is new: path, write, route, or nothing.
	Gain string `json:"gain"`
	Loss bool   `json:"loss"`
}

// compare notes what holders have gained and lost since the baseline, given their nodes as the review counts them
// and as the grants leave them.
func (r *review) compare(ctx context.Context, b *Baseline, nodes, enforced []graph.Node) error {
	unseen := r.evidence.Kinds.without(b.evidence.Kinds)
	unseen.Paths = except(unseen.Paths, []string{grantedKind}) // it is a part of what older kinds stand for
	use := &BaselineUse{File: b.file, Uncompared: b.uncompared(r.evidence, unseen)}
	r.evidence.Baseline = use
	if !b.hasAccess {
		return nil
	}
	r.noteGainedNetworks(b.evidence)
	c := comparison{
		review: r, earlier: b.evidence,
		containers: map[string]input.AuditContainer{}, workspaces: map[string][]string{},
		verdicts: map[input.AuditChange]changeVerdict{}, noted: map[input.AuditGain]bool{},
		never: slices.Concat(b.evidence.grants().Never, r.evidence.grants().Never),
	}
	for _, container := range r.facts.Containers {
		c.containers[container.Name] = container
	}
	for _, agent := range r.facts.Agents {
		c.workspaces[agent.Workspace.Path] = append(c.workspaces[agent.Workspace.Path], agent.ID)
	}
	lost := c.between(ctx, b.reviewed, unseen.removedFrom(nodes))
	use.AsIfEnforced = b.evidence.unenforced() || r.evidence.unenforced()
	if use.AsIfEnforced {
		c.asIfEnforced = true
		lost = append(lost, c.between(ctx, b.enforced, unseen.removedFrom(enforced))...)
	}
	if r.inst.Config != nil { // or else no agent was seen
		use.Narrowed = eachLossOnce(lost)
	}
	return c.err
}

// between notes the gains of today's nodes over a map, and gives the losses.
func (c *comparison) between(ctx context.Context, then Map, now []graph.Node) (lost []Access) {
	c.then = graph.NewHoldings(then.Access, graph.New(then.Graph, c.evidence.Path))
	c.now = graph.New(now, c.evidence.Path).Holdings()
	isGain := func(a Access) bool { return c.judge(ctx, a).Gain != "" }
	for _, a := range withPartsFolded(c.now.Beyond(c.then, isGain), c.never) {
		c.noteGain(a, c.judge(ctx, a).Gain)
	}
	isLoss := func(a Access) bool { return c.judge(ctx, a).Loss }
	lost = slices.DeleteFunc(c.then.Beyond(c.now, isLoss), func(a Access) bool { return !isLoss(a) })
	return withPartsFolded(lost, c.never)
}

func (c *comparison) noteGain(a Access, what string) {
	gain := input.AuditGain{Holder: unnamed(a.Holder), Path: a.Path, What: what}
	if what == "" || c.noted[gain] {
		return
	}
	c.noted[gain] = true
	gain.Writable, gain.Via, gain.Kind, gain.Setting = a.Writable, a.Via, a.Kind, a.Setting
	gain.Partly, gain.Also, gain.AsIfEnforced = len(a.Except) > 0, len(a.Also), c.asIfEnforced
	if c.comesOfGrants(a) {
		gain.Setting = grantsSetting
	}
	c.facts.Gains = append(c.facts.Gains, gain)
}

// comesOfGrants reports whether the cause of a gain is to be sought in the grants file, and not in the config.
func (c *comparison) comesOfGrants(a Access) bool {
	wasBound := slices.Contains(c.earlier.grants().Bound, a.Holder.ID)
	isBound := slices.Contains(c.evidence.grants().Bound, a.Holder.ID)
	return a.Part || a.Kind == grantedKind && len(a.Route) == 0 || wasBound && (!isBound || len(a.Route) > 0)
}

func eachLossOnce(lost []Access) []Access {
	slices.SortStableFunc(lost, func(a, b Access) int {
		return cmp.Or(compareSubjects(a.Holder, b.Holder), cmp.Compare(a.Path, b.Path))
	})
	return slices.CompactFunc(lost, func(a, b Access) bool {
		return a.Holder == b.Holder && a.Path == b.Path && a.Writable == b.Writable
	})
}

// judge finds nothing in access that only one of the two reviews looked for.
func (c *comparison) judge(ctx context.Context, a Access) changeVerdict {
	if !c.earlier.saw(a) || !c.evidence.saw(a) || c.asIfEnforced && a.Holder.Kind != "agent" || c.err != nil {
		return changeVerdict{}
	}
	change := c.changeOf(a)
	verdict, known := c.verdicts[change]
	if !known {
		verdict, c.err = policy.Ask[changeVerdict](ctx, "audit.change", map[string]input.AuditChange{"change": change})
		c.verdicts[change] = verdict
	}
	return verdict
}

func (c *comparison) changeOf(a Access) input.AuditChange {
	agent := Subject{Kind: "agent", ID: a.Agent}
	var owners []string
	for folder := range hostpath.Upwards(a.Path) {
		owners = append(owners, c.workspaces[folder]...)
	}
	inState := func(name string) bool { return hostpath.ContainsSlashed(c.facts.Config.StateDir+"/"+name, a.Path) }
	var container input.AuditContainer
	if a.Holder.Kind == "container" {
		container = c.containers[a.Holder.Name]
		agent.ID = container.Agent
	}
	return input.AuditChange{
		Holder: a.Holder.Kind, Container: container.Kind, HasAgent: agent.ID != "",
		Kind: a.Kind, Writable: a.Writable, UpperBound: a.UpperBound, Routed: len(a.Route) > 0,
		Then: c.then.Standing(a.Holder, a), Now: c.now.Standing(a.Holder, a),
		AgentThen: c.then.Standing(agent, a), AgentNow: c.now.Standing(agent, a),
		IsWorkspace: c.workspaces[a.Path] != nil, InWorkspace: owners != nil,
		InOwnWorkspace: slices.Contains(owners, agent.ID), InSandboxes: inState("sandboxes") || inState("sandbox"),
	}
}
