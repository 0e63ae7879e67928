package grant

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// maxOffers keeps a plan quick on a large roster, since each offer is one question to the policy.
const maxOffers = 60

// Route is one agent handing text or work to another.
type Route struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Keep is the command that permits it.
	Keep string `json:"keep"`
}

// offer is a way in which OpenClaw lets one agent hand work to another.
type offer struct {
	From  string `json:"from"`
	Kind  string `json:"kind"`
	To    string `json:"to"`
	Route string `json:"route"`
}

// findLostRoutes puts to the policy what the plugin would, for each offer that the edit can bear on.
func (p *Plan) findLostRoutes(ctx context.Context, before, after *view) error {
	if len(p.roster) < 2 {
		return nil
	}
	offers, err := policy.Ask[[]offer](ctx, "grant.offers", before.facts)
	if err != nil {
		return err
	}
	offers = slices.DeleteFunc(offers, func(o offer) bool {
		passesOn := len(after.look.Grants.Of(o.To).MayAsk) > 0
		return !after.binds(o.From) || !p.edit.concerns(o.From) && !p.edit.concerns(o.To) && !passesOn
	})
	if len(offers) > maxOffers {
		p.Cautions = append(p.Cautions, fmt.Sprintf("Only %d of the %d routes between agents were tried, so others may be "+
			"lost too. A refused one gives the line that permits it.", maxOffers, len(offers)))
		offers = offers[:maxOffers]
	}
	for _, o := range offers {
		lost, err := loses(ctx, before, after, o)
		if err != nil {
			return err
		}
		route := Route{From: o.From, To: o.To, Keep: p.mayAskLine(after, o)}
		if lost && !slices.Contains(p.LostRoutes, route) {
			p.LostRoutes = append(p.LostRoutes, route)
		}
	}
	return nil
}

func (p *Plan) mayAskLine(after *view, o offer) string {
	if after.look.Grants.Of(o.From).Listed {
		return p.state.Shell().Remit("grant", o.From, "--may-ask", o.To)
	}
	return p.state.Shell().Remit("grant", o.From, "--keep", "--may-ask", o.To)
}

func loses(ctx context.Context, before, after *view, o offer) (bool, error) {
	stays, err := after.clears(ctx, o)
	if err != nil || stays {
		return false, err
	}
	return before.clears(ctx, o)
}

func (v *view) binds(agent string) bool { return v.look.Grants.File().Binds(agent) }

// clears reports whether the plugin would let a session with no card take an offer.
func (v *view) clears(ctx context.Context, o offer) (bool, error) {
	if !v.binds(o.From) {
		return true, nil
	}
	giver := v.look.Agent(v.inst.Config.Agent(o.From))
	in := input.Handover{
		Access: input.Access{Kind: o.Kind, Agent: giver, Gateway: v.facts.Gateway},
		Target: input.CallTarget{Agent: o.To, Route: o.Route},
		Agents: v.facts.Agents, Everyone: true,
	}
	return policy.Ask[bool](ctx, "delegation.cleared", in)
}
