package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/policy"
)

// Effect is what a change to the config does to the agents.
type Effect struct {
	Gained []Access `json:"gained"`
	Lost   []Access `json:"lost"`
	// LostTools and GainedTools are by agent.
	LostTools   map[string][]string `json:"lostTools"`
	GainedTools map[string][]string `json:"gainedTools"`
	// Widened is the part of Gained that lies outside its holder's own workspace.
	Widened []Access `json:"widened"`
	// Never has the paths of the grants file's list, both before and after.
	Never []string `json:"-"`
}

// abilities is what the agents have under one config.
type abilities struct {
	// By default nearly every agent has Code Mode's upper bound, which would hide all else that a change gives or
	// takes. So it is compared apart.
	codeMode, others *graph.Holdings
	tools            map[string][]string
	never            []string
}

// EffectOf reviews the installation as it is, and with the drafts of its location.
func EffectOf(ctx context.Context, options Options) (Effect, error) {
	return EffectOfGrants(ctx, options)
}

// EffectOfGrants is [EffectOf] with the grants counted as if they were enforced, both before and after.
func EffectOfGrants(ctx context.Context, options Options) (Effect, error) {
	present := options
	present.Drafts = nil
	then, err := abilitiesOf(ctx, present)
	if err != nil {
		return Effect{}, err
	}
	now, err := abilitiesOf(ctx, options)
	if err != nil {
		return Effect{}, err
	}
	effect := Effect{
		Gained: now.beyond(then), Lost: then.beyond(now),
		GainedTools: now.toolsBeyond(then), LostTools: then.toolsBeyond(now),
		Never: slices.Concat(now.never, except(then.never, now.never)),
	}
	effect.Widened = slices.DeleteFunc(slices.Clone(effect.Gained), func(a Access) bool {
		return a.Kind == "workspace" && len(a.Route) == 0
	})
	return effect, nil
}

func abilitiesOf(ctx context.Context, options Options) (abilities, error) {
	r, err := open(ctx, options)
	if err != nil {
		return abilities{}, err
	}
	defer r.close()
	nodes, err := r.nodes(ctx)
	if err != nil {
		return abilities{}, err
	}
	codeMode := Kinds{Paths: []string{"code_mode"}}
	has := abilities{
		codeMode: graph.New(r.evidence.Kinds.without(codeMode).removedFrom(nodes), "").Holdings(),
		others:   graph.New(codeMode.removedFrom(nodes), "").Holdings(),
		never:    r.facts.Gateway.Grants.Never,
	}
	has.tools, err = policy.Ask[map[string][]string](ctx, "audit.tool_lists", r.facts)
	return has, err
}

func (a abilities) beyond(other abilities) []Access {
	extra := append([]Access{}, agentsBeyond(a.others, other.others)...)
	coders := agentsBeyond(a.codeMode, other.codeMode)
	return append(extra, slices.CompactFunc(coders, func(x, y Access) bool { return x.Holder == y.Holder })...)
}

func agentsBeyond(ours, theirs *graph.Holdings) []Access {
	return ours.Beyond(theirs, func(a Access) bool { return a.Holder.Kind == "agent" && !theirs.Covers(a) })
}

func (a abilities) toolsBeyond(other abilities) map[string][]string {
	rest := map[string][]string{}
	for agent, tools := range a.tools {
		rest[agent] = except(tools, other.tools[agent])
	}
	maps.DeleteFunc(rest, func(_ string, tools []string) bool { return len(tools) == 0 })
	return rest
}
