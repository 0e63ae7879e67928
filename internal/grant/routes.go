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
func (o *Outlook) findLostRoutes(ctx context.Context, before, after *view, withdrawn func(string) bool) error {
	if len(after.facts.Agents) < 2 {
		return nil
	}
	offers, err := policy.Ask[[]offer](ctx, "grant.offers", before.facts)
	if err != nil {
		return err
	}
	offers = slices.DeleteFunc(offers, func(way offer) bool { return !o.bearsOn(way, before, after, withdrawn) })
	began := time.Now()
	for i, way := range offers {
		if len(offers) > fewOffers && time.Since(began) > searchTime {
			o.Cautions = append(o.Cautions, fmt.Sprintf("Only %d of the %d routes between agents were tried, so others "+
				"may be lost too. A refused one gives the line that permits it.", i, len(offers)))
			break
		}
		lost, err := loses(ctx, before, after, way)
		if err != nil {
			return err
		}
		route := Route{From: way.From, To: way.To, Keep: mayAskLine(after, way)}
		if lost && !slices.Contains(o.LostRoutes, route) {
			o.LostRoutes = append(o.LostRoutes, route)
		}
	}
	return nil
}

// bearsOn spares the question where the giver keeps what it had, and the taker gets nothing.
func (o *Outlook) bearsOn(way offer, before, after *view, withdrawn func(string) bool) bool {
	among := func(moved []audit.Access, agent string) bool {
		return slices.ContainsFunc(moved, func(a audit.Access) bool { return a.Holder.ID == agent })
	}
	narrowed := !before.binds(way.From) || among(o.Effect.Lost, way.From) || withdrawn(way.From)
	return after.binds(way.From) && (narrowed || among(o.Effect.Gained, way.To))
}

func mayAskLine(after *view, o offer) string {
	if after.look.Grants.Of(o.From).Listed {
		return after.inst.State.Shell().Remit("grant", o.From, "--may-ask", o.To)
	}
	return after.inst.State.Shell().Remit("grant", o.From, "--keep", "--may-ask", o.To)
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
