package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Effect is what a change to the config or the grants does to the agents.
type Effect struct {
	Gained []Access `json:"gained"`
	Lost   []Access `json:"lost"`
	// LostTools and GainedTools are by agent.
	LostTools   map[string][]string `json:"lostTools"`
	GainedTools map[string][]string `json:"gainedTools"`
	// Widened is the part of Gained that lies outside its holder's own workspace.
	Widened []Access `json:"widened"`
	// Protected is for summing up what an entry excepts.
	Protected Protected `json:"-"`
}

// abilities is what the agents have under one config.
type abilities struct {
	// By default nearly every agent has Code Mode's upper bound, which would hide all else that a change gives or
	// takes. So it is compared apart.
	codeMode, others *graph.Holdings
	tools            map[string][]string
	grants           GrantsUse
}

// EffectOf compares the installation as it is with the drafts of its location, by what OpenClaw alone gives. Its
// Widened also has what would widen only under the grants, so it holds whether or not those are enforced.
func EffectOf(ctx context.Context, options Options) (Effect, error) {
	then, now, err := beforeAndAfter(ctx, options)
	if err != nil {
		return Effect{}, err
	}
	effect, err := effectBetween(ctx, then, now, withoutGrants, (*graph.Holdings).Covers)
	if err != nil || now.evidence.Grants == nil {
		return effect, err
	}
	enforced, err := effectBetween(ctx, then, now, withGrants, (*graph.Holdings).Covers)
	effect.Widened = append(effect.Widened, enforced.Widened...)
	return effect, err
}

// EffectOfGrants makes the same comparison with the grants counted as if they were enforced, before and after.
// A path that an agent gains or loses for itself is listed even if another agent could open it for that one.
func EffectOfGrants(ctx context.Context, options Options) (Effect, error) {
	then, now, err := beforeAndAfter(ctx, options)
	if err != nil {
		return Effect{}, err
	}
	return effectBetween(ctx, then, now, withGrants, (*graph.Holdings).CoversLikewise)
}

func withGrants(facts input.Audit) input.Audit { return facts }

// beforeAndAfter gathers the holders without the drafts, and with them.
func beforeAndAfter(ctx context.Context, options Options) (then, now *review, err error) {
	policy.Prepare("audit.reach", "audit.tool_lists")
	holdersOf := func(options Options) (*review, error) {
		r, err := open(ctx, options)
		if err != nil {
			return nil, err
		}
		defer r.close()
		r.gatherHolders(ctx)
		return r, nil
	}
	present := options
	present.Drafts = nil
	then, err = holdersOf(present)
	if err != nil {
		return nil, nil, err
	}
	now, err = holdersOf(options)
	return then, now, err
}

// coverage says whether some holdings have as much as an entry gives.
type coverage func(*graph.Holdings, Access) bool

func effectBetween(
	ctx context.Context, before, after *review, counted func(input.Audit) input.Audit, covers coverage,
) (Effect, error) {
	then, err := before.abilities(ctx, counted(before.facts))
	if err != nil {
		return Effect{}, err
	}
	now, err := after.abilities(ctx, counted(after.facts))
	if err != nil {
		return Effect{}, err
	}
	effect := Effect{
		Gained: now.beyond(then, covers), Lost: then.beyond(now, covers),
		GainedTools: now.toolsBeyond(then), LostTools: then.toolsBeyond(now),
		Protected: slices.Sorted(slices.Values(slices.Concat(then.grants.Protected, now.grants.Protected))),
	}
	effect.Widened = slices.DeleteFunc(slices.Clone(effect.Gained), func(a Access) bool {
		return a.Kind == "workspace" && len(a.Route) == 0
	})
	return effect, nil
}

func (r *review) abilities(ctx context.Context, facts input.Audit) (abilities, error) {
	nodes, err := r.nodes(ctx, facts)
	if err != nil {
		return abilities{}, err
	}
	nodes = ofAgents(nodes)
	codeMode := Kinds{Paths: []string{"code_mode"}}
	has := abilities{
		codeMode: graph.New(r.evidence.Kinds.without(codeMode).removedFrom(nodes), "").Holdings(),
		others:   graph.New(codeMode.removedFrom(nodes), "").Holdings(),
		grants:   r.evidence.grants(),
	}
	has.tools, err = policy.Ask[map[string][]string](ctx, "audit.tool_lists", facts)
	return has, err
}

func (a abilities) beyond(other abilities, covers coverage) []Access {
	never := slices.Concat(a.grants.Never, other.grants.Never)
	extra := withPartsFolded(uncovered(a.others, other.others, covers), never)
	coders := uncovered(a.codeMode, other.codeMode, covers)
	return append(extra, slices.CompactFunc(coders, func(x, y Access) bool { return x.Holder == y.Holder })...)
}

func uncovered(ours, theirs *graph.Holdings, covers coverage) []Access {
	return ours.Beyond(theirs, func(a Access) bool { return !covers(theirs, a) })
}

func (a abilities) toolsBeyond(other abilities) map[string][]string {
	rest := map[string][]string{}
	for agent, tools := range a.tools {
		rest[agent] = except(tools, other.tools[agent])
	}
	maps.DeleteFunc(rest, func(_ string, tools []string) bool { return len(tools) == 0 })
	return rest
}
