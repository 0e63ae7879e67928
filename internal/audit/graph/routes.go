package graph

import (
	"iter"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Route is a path that a node gets through others.
type Route struct {
	// HeldPath is that of the node at the end, and writable only if each step is.
	HeldPath HeldPath
	last     *arrival
}

// arrival is a step that has been taken to a node.
type arrival struct {
	at       *Node
	step     *input.Step
	before   *arrival // nil after the first step
	writable bool
}

// End is the holder that has the path directly.
func (r Route) End() policy.Subject { return r.last.at.Holders[0] }

// access gives the entry of one of the node's holders.
func (r Route) access(holder policy.Subject, agent string) Access {
	access := direct(r.HeldPath, holder, agent)
	for a := r.last; a != nil; a = a.before {
		step := Step{From: holder, To: a.at.Holders[0], By: a.step.By, Kind: a.step.Kind, Granted: a.step.Granted}
		if a.before != nil {
			step.From = a.before.at.Holders[0]
		}
		access.Route, access.Setting = append(access.Route, step), a.step.Setting
	}
	slices.Reverse(access.Route)
	access.Via, access.EndVia = access.Route[0].By+", then "+r.HeldPath.Via, r.HeldPath.Via
	return access
}

// Routes yields what some of a node's steps add to its own paths, each by its shortest route.
func (g *Graph) Routes(n *Node, steps []input.Step) iter.Seq[Route] {
	return func(yield func(Route) bool) {
		if len(steps) == 0 {
			return
		}
		has := heldBy(n.Paths, func(given HeldPath) bool { return !given.Delegated })
		own, lacking := heldBy(n.Paths, anyPath), g.offered
		for last := range g.walk(n, steps) {
			for len(lacking) > 0 && !g.adds(lacking[0], has) {
				lacking = lacking[1:]
			}
			if len(lacking) == 0 || has.covers(HeldPath{Path: g.within, Writable: true}) {
				return
			}
			for _, given := range last.at.Paths {
				given.Writable = given.Writable && last.writable
				if !g.adds(given, has) || sameHolder(last.at, n) && !g.adds(given, own) {
					continue
				}
				has.add(given)
				if !yield(Route{given, last}) {
					return
				}
			}
		}
	}
}

// adds reports whether an entry gives more of the path that is asked about than a holder has.
func (g *Graph) adds(entry HeldPath, has held) bool {
	for part := range has.lacking(entry) {
		if Touches(part, g.within) {
			return true
		}
	}
	return false
}

type visit struct {
	hub      string
	writable bool
}

// walk yields the nodes that some of a node's steps lead to, the nearest first. It is the only search.
func (g *Graph) walk(start *Node, first []input.Step) iter.Seq[*arrival] {
	return func(yield func(*arrival) bool) {
		seen := map[visit]bool{}
		for queue := []*arrival{nil}; len(queue) > 0; queue = queue[1:] {
			from, steps := queue[0], first
			if from != nil {
				steps = from.at.Steps
			}
			for i, step := range steps {
				writable := step.Writable && (from == nil || from.writable)
				if seen[visit{step.Hub, true}] || seen[visit{step.Hub, writable}] {
					continue
				}
				// A holder that comes back to itself gains nothing by a step that it has anyway.
				if from != nil && sameHolder(from.at, start) && slices.Contains(start.Steps, step) {
					continue
				}
				seen[visit{step.Hub, writable}] = true
				for _, n := range g.hubs[step.Hub].members {
					next := &arrival{n, &steps[i], from, writable}
					queue = append(queue, next)
					if !yield(next) {
						return
					}
				}
			}
		}
	}
}

func sameHolder(a, b *Node) bool { return a.Holders[0] == b.Holders[0] }
