package graph

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Graph is some nodes, joined by their hubs. It is not safe for concurrent use.
type Graph struct {
	nodes []*Node
	hubs  map[string]*hub // only those through which a path is reached
	// within is the path that is asked about. A holder that can write it needs no route.
	within string
	// offered is all that a route can end in, the broadest first.
	offered []HeldPath
}

// hub is those whom a step leads to.
type hub struct {
	name string
	// members leaves out a node that has no path and no step beyond those before it.
	members []*Node
	paths   held
	ends    map[string][]end // by path
	// aboveWrites holds each folder at or above a path that a member can write.
	aboveWrites map[string]bool
	leads       []lead
	searched    bool // whether leads is known
}

// end is a path, with the member of a hub that has it.
type end struct {
	at    *Node
	given HeldPath
}

// New joins the nodes. Given a path, it keeps only the entries that give it, or something inside it.
func New(nodes []Node, within string) *Graph {
	g := &Graph{hubs: map[string]*hub{}, within: cmp.Or(within, "/")}
	hearers := map[string][]*Node{}
	for _, n := range nodes {
		n.Paths = slices.DeleteFunc(slices.Clone(n.Paths), func(given HeldPath) bool {
			return !Touches(given, g.within)
		})
		slices.SortStableFunc(n.Paths, byBreadth)
		g.nodes = append(g.nodes, &n)
		for _, name := range n.Hears {
			hearers[name] = append(hearers[name], &n)
		}
	}
	leadsOn := hubsWithPaths(hearers)
	for _, n := range g.nodes {
		n.Steps = slices.DeleteFunc(slices.Clone(n.Steps), func(step input.Step) bool { return !leadsOn[step.Hub] })
		for _, step := range n.Steps {
			g.hubs[step.Hub] = nil
		}
	}
	for name := range g.hubs {
		g.hubs[name] = newHub(name, hearers[name])
		for end := range g.hubs[name].everyEnd {
			g.offered = append(g.offered, end.given)
		}
	}
	slices.SortFunc(g.offered, byBreadth)
	offered := held{}
	g.offered = slices.DeleteFunc(g.offered, func(given HeldPath) bool { return !offered.add(given) })
	return g
}

// hubsWithPaths finds the hubs from which some route ends in a path.
func hubsWithPaths(hearers map[string][]*Node) map[string]bool {
	var pending []string
	leadingTo := map[string][]string{}
	for name, members := range hearers {
		for _, n := range members {
			if len(n.Paths) > 0 {
				pending = append(pending, name)
			}
			for _, step := range n.Steps {
				leadingTo[step.Hub] = append(leadingTo[step.Hub], name)
			}
		}
	}
	found := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !found[name] {
			found[name] = true
			pending = append(pending, leadingTo[name]...)
		}
	}
	return found
}

// newHub puts the members with the most access first, where a search can end soonest.
func newHub(name string, hearers []*Node) *hub {
	h := &hub{name: name, paths: held{}, ends: map[string][]end{}, aboveWrites: map[string]bool{}}
	slices.SortStableFunc(hearers, func(a, b *Node) int { return byBreadth(broadest(a), broadest(b)) })
	undelegated, takers := held{}, map[visit][]policy.Subject{}
	for _, n := range hearers {
		needed := false
		for _, given := range n.Paths {
			needed = needed || !undelegated.covers(given)
			if !given.Delegated {
				undelegated.add(given)
			}
			h.addEnd(end{n, given})
		}
		// A route never takes a step through its own holder, so a second holder of each step is kept.
		for _, step := range n.Steps {
			key := visit{step.Hub, step.Writable}
			if len(takers[key]) < 2 && !slices.Contains(takers[key], n.Holders[0]) {
				takers[key], needed = append(takers[key], n.Holders[0]), true
			}
		}
		if needed {
			h.members = append(h.members, n)
		}
	}
	return h
}

func (h *hub) addEnd(e end) {
	if !h.paths.add(e.given) {
		return
	}
	h.ends[e.given.Path] = append(h.ends[e.given.Path], e)
	if e.given.Writable {
		for folder := range hostpath.Upwards(e.given.Path) {
			h.aboveWrites[folder] = true
		}
	}
}

func (h *hub) everyEnd(yield func(end) bool) {
	for _, ends := range h.ends {
		for _, end := range ends {
			if !yield(end) {
				return
			}
		}
	}
}

func broadest(n *Node) HeldPath {
	if len(n.Paths) == 0 {
		return HeldPath{}
	}
	return n.Paths[0]
}

func byBreadth(a, b HeldPath) int {
	return cmp.Or(
		trueFirst(a.Path == "/", b.Path == "/"),
		trueFirst(a.Writable, b.Writable),
		trueFirst(!a.Delegated, !b.Delegated),
		len(a.Path)-len(b.Path),
		len(a.Except)-len(b.Except),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Starts gives the nodes whose access is listed.
func (g *Graph) Starts() []*Node {
	return slices.DeleteFunc(slices.Clone(g.nodes), func(n *Node) bool { return n.Relay })
}

// Saved gives the nodes that lie on the routes of the starts. [New] makes a graph with the same routes of them.
func (g *Graph) Saved() []Node {
	hears, reached := map[*Node][]string{}, map[string]bool{}
	for pending := g.Starts(); len(pending) > 0; pending = pending[1:] {
		for _, step := range pending[0].Steps {
			if reached[step.Hub] {
				continue
			}
			reached[step.Hub] = true
			for _, member := range g.hubs[step.Hub].members {
				hears[member] = append(hears[member], step.Hub)
				pending = append(pending, member)
			}
		}
	}
	var saved []Node
	for _, n := range g.nodes {
		if hears[n] == nil && (n.Relay || len(n.Steps) == 0) {
			continue
		}
		kept := *n
		kept.Hears = hears[n]
		if n.Relay || len(n.Steps) == 0 {
			kept.Holders, kept.Relay = n.Holders[:1], true
		}
		saved = append(saved, kept)
	}
	return saved
}
