package graph

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Holdings is what each holder had at one time, to be compared with another.
type Holdings struct {
	graph *Graph
	order []policy.Subject
	of    map[policy.Subject]*holding // by the holder's identity
}

// holding is what one holder has.
type holding struct {
	node      *Node // nil when it has no step
	direct    []HeldPath
	agent     string
	all, firm held
}

// NewHoldings takes the direct access from a map, and the routes from the graph.
func NewHoldings(access []Access, g *Graph) *Holdings {
	h := &Holdings{graph: g, of: map[policy.Subject]*holding{}}
	for _, a := range access {
		if len(a.Route) > 0 {
			continue
		}
		own, given := h.add(a.Holder, a.Agent), a.heldPath()
		own.direct = append(own.direct, given)
		own.all.add(given)
		if !given.UpperBound {
			own.firm.add(given)
		}
	}
	for _, n := range g.Starts() {
		for i := 0; i < len(n.Holders) && len(n.Steps) > 0; i++ {
			h.add(n.Holders[i], n.Agent).node = n
		}
	}
	return h
}

// Holdings gives what the starts have.
func (g *Graph) Holdings() *Holdings { return NewHoldings(g.Direct(), g) }

func (h *Holdings) add(holder policy.Subject, agent string) *holding {
	identity := holder.Identity()
	if h.of[identity] == nil {
		h.of[identity] = &holding{all: held{}, firm: held{}}
		h.order = append(h.order, holder)
	}
	own := h.of[identity]
	own.agent = cmp.Or(own.agent, agent)
	return own
}

func (h *Holdings) find(holder policy.Subject) holding {
	if own := h.of[holder.Identity()]; own != nil {
		return *own
	}
	return holding{}
}

func (h holding) steps() []input.Step {
	if h.node == nil {
		return nil
	}
	return h.node.Steps
}

func (h holding) takes(kind string) bool {
	return slices.ContainsFunc(h.steps(), func(step input.Step) bool { return step.Kind == kind })
}

// Covers reports whether the holder of an entry has as much here, in any way.
func (h *Holdings) Covers(a Access) bool { return h.anyWay(h.find(a.Holder)).covers(a.heldPath()) }

// CoversLikewise is [Holdings.Covers], but a route does not stand in for what an entry gives directly.
func (h *Holdings) CoversLikewise(a Access) bool {
	if len(a.Route) > 0 {
		return h.Covers(a)
	}
	return source(h.find(a.Holder).all.gives).covers(a.heldPath())
}

// anyWay is what a holder has by itself or through others.
func (h *Holdings) anyWay(own holding) source {
	routed := h.graph.reach(own.steps())
	return func(path string, write bool) ([]string, bool) {
		except, gives := own.all.gives(path, write)
		if gives {
			return except, true
		}
		return routed(path, write)
	}
}

// Standing says how much a holder has of what an entry gives, and whether it can begin the entry's route.
func (h *Holdings) Standing(holder policy.Subject, a Access) input.AuditStanding {
	own := h.find(holder)
	return input.AuditStanding{
		Present: own.all != nil,
		Firm:    level(a, own.firm.gives),
		Any:     level(a, h.anyWay(own)),
		Step:    len(a.Route) > 0 && own.takes(a.Route[0].Kind),
	}
}

func level(a Access, has source) string {
	reading := HeldPath{Path: a.Path, Except: a.Except}
	switch {
	case has.covers(writing(reading)):
		return "write"
	case has.covers(reading):
		return "read"
	}
	return "none"
}
