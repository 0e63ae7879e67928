package audit

import (
	"iter"
	"slices"

	"github.com/remit/remit/internal/hostpath"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// maxRoutes bounds a holder's routes in the whole map, where agents that can all write to each other
// would have one for each pair. A review of one path or one holder is exact.
const maxRoutes = 20

// route is a path that a node gets through others.
type route struct {
	*arrival
	grant grant
}

func (r route) access(holder Subject, agent string) Access {
	access := newAccess(holder, r.grant, "configured", agent)
	for a := r.arrival; a != nil; a = a.before {
		step := Step{From: holder, To: a.at.holders[0], By: a.step.By}
		if a.before != nil {
			step.From = a.before.at.holders[0]
		}
		access.Route, access.setting = append(access.Route, step), a.step.Setting
	}
	slices.Reverse(access.Route)
	access.Via = access.Route[0].By + ", then " + r.grant.Via
	return access
}

// gains yields what some of a node's steps add to its own paths, each by its shortest route.
func (r *review) gains(n *node, steps []input.Step) iter.Seq[route] {
	return func(yield func(route) bool) {
		has, asked := held{}, r.evidence.Path
		for _, grant := range n.Grants {
			if !grant.Delegated {
				has.add(grant.Path, grant.Writable)
			}
		}
		everything := "/"
		if asked != "" {
			everything = asked
		}
		for end := range r.graph.walk(n, steps) {
			if has.covers(everything, true) {
				return
			}
			for _, grant := range end.at.Grants {
				grant.Writable = grant.Writable && end.writable
				if has.covers(grant.Path, grant.Writable) || asked != "" && !hostpath.Overlap(grant.Path, asked) ||
					end.at.holders[0] == n.holders[0] {
					continue
				}
				has.add(grant.Path, grant.Writable)
				if !yield(route{end, grant}) {
					return
				}
			}
		}
	}
}

// follow gives a node's routes, and notes each of its steps that leads to more access.
func (r *review) follow(n *node) (routes []route) {
	if len(n.Steps) == 0 || !r.isAskedAbout(n) {
		return nil
	}
	whole := r.evidence.Holder == "" && r.evidence.Path == ""
	for found := range r.gains(n, n.Steps) {
		if whole &&
			slices.ContainsFunc(routes, func(other route) bool { return other.at.holders[0] == found.at.holders[0] }) {
			continue
		}
		if whole && len(routes) == maxRoutes {
			r.evidence.Routes = "some"
			r.unseen("more than %d routes of one holder; --path and --holder show them all", maxRoutes)
			break
		}
		routes = append(routes, found)
	}
	for i := 0; i < len(n.Steps) && len(routes) > 0; i++ {
		r.noteEscalation(n, n.Steps[i:i+1])
	}
	return routes
}

// withEveryRoute yields the direct entries of a map, and then each path that a holder gets through others.
func (r *review) withEveryRoute(access []Access) iter.Seq[Access] {
	return func(yield func(Access) bool) {
		for _, a := range access {
			if len(a.Route) == 0 && !yield(a) {
				return
			}
		}
		for _, n := range r.routed {
			for found := range r.gains(n, n.Steps) {
				for _, holder := range n.holders {
					if !yield(found.access(holder, n.agent)) {
						return
					}
				}
			}
		}
	}
}

type edgeKey struct {
	from    policy.Subject
	by, fix string
}

// noteEscalation puts a worker's step down to its agent, whose settings allow it for all of its cards.
func (r *review) noteEscalation(n *node, step []input.Step) {
	edge := input.AuditEscalation{From: n.Holder, Step: step[0]}
	if n.agent != "" {
		edge.From, edge.Workers = policy.Subject{Kind: "agent", ID: n.agent}, true
	}
	key := edgeKey{edge.From, edge.Step.By, edge.Step.Fix}
	if r.edges[key] {
		return
	}
	for found := range r.gains(n, step) {
		to := found.at.holders[0]
		edge.To, edge.Path, edge.Writable = policy.Subject{Kind: to.Kind, ID: to.ID}, found.grant.Path, found.grant.Writable
		r.edges[key], r.facts.Escalations = true, append(r.facts.Escalations, edge)
		break
	}
}
