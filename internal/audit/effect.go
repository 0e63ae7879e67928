package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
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
	var codersThen, codersNow []Access
	present.coders, options.coders = &codersThen, &codersNow
	then, err := Run(ctx, present)
	if err != nil {
		return Effect{}, err
	}
	now, err := Run(ctx, options)
	if err != nil {
		return Effect{}, err
	}
	effect := Effect{Gained: beyond(now.Access, then), Lost: beyond(then.Access, now)}
	effect.Gained = append(effect.Gained, beyond(codersNow, Result{Access: codersThen})...)
	effect.Lost = append(effect.Lost, beyond(codersThen, Result{Access: codersNow})...)
	effect.Widened = slices.DeleteFunc(slices.Clone(effect.Gained), func(a Access) bool { return a.Via == "workspace" })
	effect.LostTools, effect.GainedTools = without(before, after), without(after, before)
	return effect, nil
}

// setCodeModeAside takes Code Mode's upper bound out of the facts, and gives it. By default nearly every agent
// has it, so it would hide all else that a change gives or takes.
func setCodeModeAside(agents []input.AuditAgent) (bounds []Access) {
	for i := range agents {
		agent, found := &agents[i], false
		lists := []*[]input.Runtime{&agent.Runtimes, &agent.SubagentRuntimes, &agent.SideRuntimes}
		for j := range agent.Sessions {
			lists = append(lists, &agent.Sessions[j].Runtimes)
		}
		for _, list := range lists {
			count := len(*list)
			*list = slices.DeleteFunc(*list, func(r input.Runtime) bool { return r.ID == openclaw.CodeModeRuntime })
			found = found || len(*list) < count
		}
		if found {
			bounds = append(bounds, Access{
				Path: "/", Writable: true, Holder: Subject{Kind: "agent", ID: agent.ID},
				Via: "Code Mode in Node (upper bound)", Seen: "configured",
			})
		}
	}
	return bounds
}

// beyond gives the agents' entries of one map that another does not cover.
func beyond(these []Access, others Result) []Access {
	other, extra := newHoldings(others.Access, others.Links), []Access{}
	for _, a := range these {
		if a.Holder.Kind == "agent" && !other.held(a.Holder.Identity()).covers(a.Path, a.Writable) {
			extra = append(extra, a)
		}
	}
	return extra
}

func without(these, others map[string][]string) map[string][]string {
	rest := map[string][]string{}
	for agent, tools := range these {
		rest[agent] = slices.DeleteFunc(slices.Clone(tools), func(tool string) bool {
			return slices.Contains(others[agent], tool)
		})
	}
	maps.DeleteFunc(rest, func(_ string, tools []string) bool { return len(tools) == 0 })
	return rest
}
