package grant

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Each offer is a question to the policy, so on a large roster a plan tries as many as it can in a short time.
const (
	fewOffers  = 12
	searchTime = 3 * time.Second
)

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

type sessionAccess struct {
	Paths []input.HeldPath `json:"paths"`
}

var askSession = policy.NewQuestion[input.Access, sessionAccess]("access.session")

// findLostRoutes puts to the policy what the plugin would, for each offer that the edit can bear on.
func (p *Plan) findLostRoutes(ctx context.Context, before, after *view) error {
	if len(p.roster) < 2 {
		return nil
	}
	offers, err := policy.Ask[[]offer](ctx, "grant.offers", before.facts)
	if err != nil {
		return err
	}
	offers = slices.DeleteFunc(offers, func(o offer) bool { return !p.bearsOn(o, before, after) })
	began := time.Now()
	for i, o := range offers {
		if len(offers) > fewOffers && time.Since(began) > searchTime {
			p.Cautions = append(p.Cautions, fmt.Sprintf("Only %d of the %d routes between agents were tried, so others "+
				"may be lost too. A refused one gives the line that permits it.", i, len(offers)))
			break
		}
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

// bearsOn spares the question where the giver keeps what it had, and the taker gets nothing.
func (p *Plan) bearsOn(o offer, before, after *view) bool {
	among := func(moved []audit.Access, agent string) bool {
		return slices.ContainsFunc(moved, func(a audit.Access) bool { return a.Holder.ID == agent })
	}
	narrowed := !before.binds(o.From) || among(p.Effect.Lost, o.From) || p.edit.remove && p.edit.concerns(o.From)
	return after.binds(o.From) && (narrowed || among(p.Effect.Gained, o.To))
}

func (p *Plan) mayAskLine(after *view, o offer) string {
	if after.look.Grants.Of(o.From).Listed {
		return p.state.Shell().Remit("grant", o.From, "--may-ask", o.To)
	}
	return p.state.Shell().Remit("grant", o.From, "--keep", "--may-ask", o.To)
}

func loses(ctx context.Context, before, after *view, o offer) (bool, error) {
	had, err := before.clears(ctx, o)
	if err != nil || !had {
		return false, err
	}
	stays, err := after.clears(ctx, o)
	return !stays, err
}

func (v *view) binds(agent string) bool { return v.look.Grants.File().Binds(agent) }

// clears reports whether the plugin would let a session with no card take an offer.
func (v *view) clears(ctx context.Context, o offer) (bool, error) {
	if !v.binds(o.From) {
		return true, nil
	}
	giver := input.Access{Kind: o.Kind, Agent: v.look.Agent(v.inst.Config.Agent(o.From)), Gateway: v.facts.Gateway}
	session, err := askSession.Ask(ctx, giver)
	if err != nil {
		return false, err
	}
	in := input.Handover{
		Access: giver, Held: session.Paths,
		Target: input.CallTarget{Agent: o.To, Route: o.Route},
		Agents: []input.AuditAgent{v.look.Agent(v.inst.Config.Agent(o.To))},
	}
	type answer struct {
		Cleared  bool `json:"cleared"`
		Complete bool `json:"complete"`
	}
	given, err := policy.Ask[answer](ctx, "delegation.answer", in)
	if err == nil && !given.Complete {
		in.Agents, in.Everyone = v.facts.Agents, true
		given, err = policy.Ask[answer](ctx, "delegation.answer", in)
	}
	return given.Cleared, err
}
