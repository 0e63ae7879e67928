package graph

import (
	"iter"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// lead is a hub that is reached from another, or that hub itself.
type lead struct {
	hub      *hub
	writable bool
	sample   *arrival // at one of its members
}

// leadsOf gives the hubs whose paths are all that a step to this one gets. It searches once for all who take such a
// step, so that a question about a holder is only a few look-ups.
func (g *Graph) leadsOf(h *hub) []lead {
	if h.searched {
		return h.leads
	}
	h.searched = true
	nobody, listed := &Node{Holders: []policy.Subject{{}}}, map[visit]bool{}
	for route := range g.Routes(nobody, []input.Step{{Hub: h.name, Writable: true}}) {
		last := route.last
		if key := (visit{last.step.Hub, last.writable}); !listed[key] {
			listed[key] = true
			h.leads = append(h.leads, lead{g.hubs[key.hub], last.writable, last})
		}
	}
	return h.leads
}

// leadsBy yields each of the steps with each hub that it leads to.
func (g *Graph) leadsBy(steps []input.Step) iter.Seq2[*input.Step, lead] {
	return func(yield func(*input.Step, lead) bool) {
		for i, step := range steps {
			for _, lead := range g.leadsOf(g.hubs[step.Hub]) {
				lead.writable = lead.writable && step.Writable
				if !yield(&steps[i], lead) {
					return
				}
			}
		}
	}
}

// reach is all that some steps lead to.
func (g *Graph) reach(steps []input.Step) source {
	return func(path string, write bool) ([]string, bool) {
		for _, lead := range g.leadsBy(steps) {
			except, gives := lead.hub.paths.gives(path, write)
			if gives && (lead.writable || !write) {
				return except, true
			}
		}
		return nil, false
	}
}

// routeToWrite finds a route to a write of the path, or of a folder above it.
func (g *Graph) routeToWrite(steps []input.Step, path string) (Route, bool) {
	for step, lead := range g.leadsBy(steps) {
		for folder := range hostpath.Upwards(path) {
			for _, end := range lead.hub.ends[folder] {
				if lead.writable && end.given.Writable && !excepts(end.given.Except, path) {
					last := lead.sample.begunBy(step)
					last.at = end.at
					return Route{end.given, last}, true
				}
			}
		}
	}
	return Route{}, false
}

func (g *Graph) writesBelow(steps []input.Step, path string) bool {
	for _, lead := range g.leadsBy(steps) {
		if lead.writable && lead.hub.aboveWrites[path] {
			return true
		}
	}
	return false
}

// begunBy copies a route with another first step.
func (a arrival) begunBy(first *input.Step) *arrival {
	if a.before == nil {
		a.step = first
	} else {
		a.before = a.before.begunBy(first)
	}
	return &a
}
