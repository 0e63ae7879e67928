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
	err      error
}

// changeVerdict is what the policy makes of a difference.
type changeVerdict struct {
	// Gain is what is new: path, write, route, or nothing.
	Gain string `json:"gain"`
	Loss bool   `json:"loss"`
}

// compare notes what holders have gained and lost since the baseline.
func (r *review) compare(ctx context.Context, b *Baseline, nodes []graph.Node) error {
	unseen := r.evidence.Kinds.without(b.evidence.Kinds)
	use := &BaselineUse{File: b.file, Uncompared: b.uncompared(r.evidence, unseen)}
	r.evidence.Baseline = use
	if !b.hasAccess {
		return nil
	}
	c := comparison{
		review: r, earlier: b.evidence,
		then:       graph.NewHoldings(b.direct, graph.New(b.nodes, r.evidence.Path)),
		now:        graph.New(unseen.removedFrom(nodes), r.evidence.Path).Holdings(),
		containers: map[string]input.AuditContainer{}, workspaces: map[string][]string{},
		verdicts: map[input.AuditChange]changeVerdict{},
	}
	for _, container := range r.facts.Containers {
		c.containers[container.Name] = container
	}
	for _, agent := range r.facts.Agents {
		c.workspaces[agent.Workspace.Path] = append(c.workspaces[agent.Workspace.Path], agent.ID)
	}
	r.facts.Gains = c.gains(ctx)
	if r.inst.Config != nil { // or else no agent was seen
		use.Narrowed = c.losses(ctx)
	}
	return c.err
}

func (c *comparison) gains(ctx context.Context) (gains []input.AuditGain) {
	noted := map[input.AuditGain]bool{}
	for _, a := range c.now.Beyond(c.then, func(a Access) bool { return c.judge(ctx, a).Gain != "" }) {
		gain := input.AuditGain{Holder: unnamed(a.Holder), Path: a.Path, What: c.judge(ctx, a).Gain}
		if gain.What != "" && !noted[gain] {
			noted[gain] = true
			gain.Writable, gain.Via, gain.Kind, gain.Setting = a.Writable, a.Via, a.Kind, a.Setting
			gains = append(gains, gain)
		}
	}
	return gains
}

func (c *comparison) losses(ctx context.Context) []Access {
	isLoss := func(a Access) bool { return c.judge(ctx, a).Loss }
	lost := slices.DeleteFunc(c.then.Beyond(c.now, isLoss), func(a Access) bool { return !isLoss(a) })
	slices.SortStableFunc(lost, func(a, b Access) int {
		return cmp.Or(compareSubjects(a.Holder, b.Holder), cmp.Compare(a.Path, b.Path))
	})
	return slices.CompactFunc(lost, func(a, b Access) bool {
		return a.Holder == b.Holder && a.Path == b.Path && a.Writable == b.Writable
	})
}

// judge finds nothing in access that only one of the two reviews looked for.
func (c *comparison) judge(ctx context.Context, a Access) changeVerdict {
	if !c.earlier.saw(a) || !c.evidence.saw(a) || c.err != nil {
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
