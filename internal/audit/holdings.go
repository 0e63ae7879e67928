package audit

import "strings"

// holding is a direct entry of the access map, or a step, without its holder.
type holding struct {
	path, via string
	writable  bool
	step      Link
}

// holdingList is a holder's holdings. Holders with the same ones share one list.
type holdingList struct {
	holding
	rest *holdingList
}

// holdings is an access map, in memory that grows with its holders and its distinct entries.
type holdings struct {
	of    map[Subject]*holdingList // by the holder's identity
	lists map[holdingList]*holdingList
	paths map[*holdingList]held
	links Links
}

func newHoldings(access []Access, links Links) *holdings {
	h := &holdings{of: map[Subject]*holdingList{}, lists: map[holdingList]*holdingList{}, paths: map[*holdingList]held{}}
	for _, a := range access {
		h.add(a)
	}
	h.link(links)
	return h
}

// add passes over a route, which [holdings.link] knows better.
func (h *holdings) add(a Access) {
	if len(a.Route) == 0 {
		h.give(a.Holder.Identity(), holding{path: a.Path, via: a.Via, writable: a.Writable})
	}
}

func (h *holdings) link(links Links) {
	h.links = links
	for _, start := range links.Starts {
		for _, holder := range start.Holders {
			for _, step := range start.Steps {
				h.give(holder, holding{step: step})
			}
		}
	}
}

func (h *holdings) give(holder Subject, more holding) {
	longer := holdingList{more, h.of[holder]}
	if h.lists[longer] == nil {
		h.lists[longer] = new(longer)
	}
	h.of[holder] = h.lists[longer]
}

func (l *holdingList) all(yield func(holding) bool) {
	for ; l != nil && yield(l.holding); l = l.rest {
	}
}

// held gives a holder's paths, with those that it gets through others.
func (h *holdings) held(holder Subject) held {
	list := h.of[holder]
	if h.paths[list] == nil {
		paths := held{}
		var steps []Link
		for own := range list.all {
			if own.path == "" {
				steps = append(steps, own.step)
			} else {
				paths.add(own.path, own.writable)
			}
		}
		h.links.addReach(paths, steps)
		h.paths[list] = paths
	}
	return h.paths[list]
}

// firm gives the paths that a holder is known to have by itself. A route or an upper bound would
// hide a change to those.
func (h *holdings) firm(holder Subject) held {
	paths := held{}
	for own := range h.of[holder].all {
		if own.path != "" && !isUpperBound(own.via) {
			paths.add(own.path, own.writable)
		}
	}
	return paths
}

func isUpperBound(via string) bool { return strings.HasSuffix(via, "(upper bound)") }

// via says how a holder has one of its paths.
func (h *holdings) via(holder Subject, path string) string {
	for own := range h.of[holder].all {
		if own.path == path {
			return own.via
		}
	}
	return "a route"
}

func (h *holdings) stepsBy(holder Subject, by string) bool {
	for own := range h.of[holder].all {
		if own.step.By == by {
			return true
		}
	}
	return false
}
