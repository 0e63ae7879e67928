package graph

import (
	"fmt"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// comparison finds what one time's holdings have beyond another's.
type comparison struct {
	ours, theirs *Holdings
	counts       func(Access) bool
	// contained says whether a hub of ours has no path beyond its namesake among theirs.
	contained map[*hub]bool
	listed    int // routes
}

// Beyond gives the access that counts, of all that the other holdings do not plainly have too. After [ListedInFull]
// routes it gives only the first that counts of each step. Where the other has an entry but for what it excepts, those
// parts stand in its place. Of cards with the same routes, only one is asked about.
func (h *Holdings) Beyond(other *Holdings, counts func(Access) bool) (beyond []Access) {
	c := comparison{ours: h, theirs: other, counts: counts, contained: map[*hub]bool{}}
	type alike struct {
		ours, theirs *Node
		theirPaths   string
	}
	known := map[alike][]Access{}
	for _, holder := range h.order {
		ours, theirs := h.find(holder), other.find(holder)
		for _, given := range ours.direct {
			for part := range theirs.firm.lacking(given) {
				a := direct(part, holder, ours.agent)
				a.Part = part.Path != given.Path
				if counts(a) {
					beyond = append(beyond, a)
				}
			}
		}
		if ours.node == nil {
			continue
		}
		key := alike{ours.node, theirs.node, fmt.Sprint(theirs.all, theirs.firm)}
		if _, done := known[key]; !done {
			known[key] = c.routes(holder, ours, theirs)
		}
		for _, a := range known[key] {
			a.Holder, a.Route = holder, slices.Clone(a.Route)
			a.Route[0].From = holder
			beyond = append(beyond, a)
		}
	}
	return beyond
}

func (c *comparison) routes(holder policy.Subject, ours, theirs holding) (routed []Access) {
	found := held{}
	for i, step := range ours.node.Steps {
		steps := ours.node.Steps[i : i+1]
		had := source(theirs.firm.gives)
		if theirs.takes(step.Kind) {
			if c.leadAsFar(steps, theirs.steps()) {
				continue
			}
			had = c.theirs.anyWay(theirs)
		}
		for route := range c.ours.graph.Routes(ours.node, steps) {
			before := len(routed)
			for part := range had.lacking(route.HeldPath) {
				a := Route{part, route.last}.access(holder, ours.agent)
				a.Part = part.Path != route.HeldPath.Path
				if !found.covers(part) && c.counts(a) {
					found.add(part)
					routed = append(routed, a)
				}
			}
			if len(routed) == before {
				continue
			}
			c.listed += len(ours.node.Holders)
			if c.listed > ListedInFull {
				break
			}
		}
	}
	return routed
}

// leadAsFar reports whether their steps lead to each hub that ours do, with each of its paths. It spares the search
// where nothing has changed.
func (c *comparison) leadAsFar(ours, theirs []input.Step) bool {
	for _, lead := range c.ours.graph.leadsBy(ours) {
		if !c.among(lead, theirs) {
			return false
		}
	}
	return true
}

func (c *comparison) among(ours lead, steps []input.Step) bool {
	for _, theirs := range c.theirs.graph.leadsBy(steps) {
		if theirs.hub.name == ours.hub.name && (theirs.writable || !ours.writable) {
			return c.isContained(ours.hub, theirs.hub)
		}
	}
	return false
}

func (c *comparison) isContained(ours, theirs *hub) bool {
	if _, known := c.contained[ours]; !known {
		all := true
		for end := range ours.everyEnd {
			all = all && theirs.paths.covers(end.given)
		}
		c.contained[ours] = all
	}
	return c.contained[ours]
}
