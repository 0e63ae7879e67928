package audit

import (
	"context"
	"maps"
	"slices"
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
}

// EffectOf reviews the installation as it is, and with [Options.Drafts].
func EffectOf(ctx context.Context, options Options) (Effect, error) {
	var before, after map[string][]string
	present := options
	present.Drafts, present.tools, options.tools = nil, &before, &after
	then, err := Run(ctx, present)
	if err != nil {
		return Effect{}, err
	}
	now, err := Run(ctx, options)
	if err != nil {
		return Effect{}, err
	}
	effect := Effect{Gained: beyond(now.Access, then), Lost: beyond(then.Access, now)}
	effect.Widened = slices.DeleteFunc(slices.Clone(effect.Gained), func(a Access) bool { return a.Via == "workspace" })
	effect.LostTools, effect.GainedTools = without(before, after), without(after, before)
	return effect, nil
}

// beyond gives the agents' entries of one map that another does not cover.
func beyond(these []Access, others Result) []Access {
	other, extra := newHoldings(others.Access, others.Links), []Access{}
	for _, a := range these {
		if a.Holder.Kind == "agent" && !other.held(a.Holder.identity()).covers(a.Path, a.Writable) {
			extra = append(extra, a)
		}
	}
	return extra
}

func without(these, others map[string][]string) map[string][]string {
	rest := map[string][]string{}
	for agent, tools := range these {
		rest[agent] = slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return slices.Contains(others[agent], tool) })
	}
	maps.DeleteFunc(rest, func(_ string, tools []string) bool { return len(tools) == 0 })
	return rest
}
