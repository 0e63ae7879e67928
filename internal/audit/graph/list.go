package graph

import (
	"cmp"
	"slices"
)

// ListedInFull is how many routes a report lists one by one. Holders that can all put work to each other have one
// for each pair, so past this number each step stands for all that it leads to.
const ListedInFull = 1000

// List gives the direct access of the starts, and every route of theirs.
func (g *Graph) List() []Access {
	var list []Access
	for _, n := range g.Starts() {
		list = n.appendAccess(list, g.everyRoute(n))
	}
	return ordered(list)
}

// Direct gives what the starts have by themselves.
func (g *Graph) Direct() (list []Access) {
	for _, n := range g.Starts() {
		list = n.appendAccess(list, nil)
	}
	return list
}

// Ask gives what [Graph.List] would for one path, from a map and its saved graph.
func Ask(access []Access, saved []Node, path string) []Access {
	list := slices.DeleteFunc(slices.Clone(access), func(a Access) bool { return a.Route != nil || !a.Touches(path) })
	for i := range list {
		list[i].WritableBelow = false // the routes are listed now
	}
	routed := slices.DeleteFunc(New(saved, path).List(), func(a Access) bool { return a.Route == nil })
	return ordered(append(list, routed...))
}

// Summary is [Graph.List] in a size that grows with the holders and their steps. Where it is not whole, it still
// shows no writer as a reader.
func (g *Graph) Summary() (list []Access, whole bool) {
	if g.hasFewRoutes() {
		return g.List(), true
	}
	for _, n := range g.Starts() {
		first := len(list)
		list = n.appendAccess(list, g.someRoutes(n))
		for i := first; i < len(list); i++ {
			list[i].WritableBelow = !list[i].Writable && g.writesBelow(n.Steps, list[i].Path)
		}
	}
	return ordered(list), false
}

func (g *Graph) hasFewRoutes() bool {
	count := 0
	for _, n := range g.Starts() {
		for range g.Routes(n, n.Steps) {
			count += len(n.Holders)
			if count > ListedInFull {
				return false
			}
		}
	}
	return true
}

func (g *Graph) everyRoute(n *Node) []Route {
	return withoutNeedlessReads(slices.Collect(g.Routes(n, n.Steps)))
}

// someRoutes gives the first route of each step, and one to each listed path that the node can also write. The
// steps of cards are those of their agent's workers, so no example is repeated for each card.
func (g *Graph) someRoutes(n *Node) (routes []Route) {
	if len(n.Steps) == 0 {
		return nil
	}
	listed, examples := slices.Clone(n.Paths), held{}
	for i := 0; i < len(n.Steps) && n.Agent == ""; i++ {
		for route := range g.Routes(n, n.Steps[i:i+1]) {
			if examples.add(route.HeldPath) {
				routes, listed = append(routes, route), append(listed, route.HeldPath)
			}
			break
		}
	}
	shown := heldBy(listed, anyPath)
	for pending := listed; len(pending) > 0; pending = pending[1:] {
		if pending[0].Writable {
			continue
		}
		for _, part := range slices.Collect(shown.lacking(writing(pending[0]))) {
			route, found := g.routeToWrite(n.Steps, part.Path)
			if found && shown.add(route.HeldPath) {
				part.Writable = false // the route may except some of it, which another writes
				routes, pending = append(routes, route), append(pending, part)
			}
		}
	}
	return withoutNeedlessReads(routes)
}

// withoutNeedlessReads drops a route that only reads what a longer one writes.
func withoutNeedlessReads(routes []Route) []Route {
	if len(routes) < 2 {
		return routes
	}
	all := held{}
	for _, route := range routes {
		all.add(route.HeldPath)
	}
	return slices.DeleteFunc(routes, func(r Route) bool { return !r.HeldPath.Writable && all.covers(writing(r.HeldPath)) })
}

func (n *Node) appendAccess(list []Access, routes []Route) []Access {
	for _, holder := range n.Holders {
		for _, given := range n.Paths {
			access := direct(given, holder, n.Agent)
			access.Seen = cmp.Or(n.Seen, Configured)
			list = append(list, access)
		}
		for _, route := range routes {
			list = append(list, route.access(holder, n.Agent))
		}
	}
	return list
}

// ordered sorts by path and holder, and drops repeats.
func ordered(list []Access) []Access {
	if list == nil {
		return []Access{}
	}
	slices.SortStableFunc(list, func(a, b Access) int {
		if a.Path != b.Path {
			return cmp.Compare(a.Path, b.Path)
		}
		return cmp.Or(cmp.Compare(a.Holder.Kind, b.Holder.Kind), cmp.Compare(a.Holder.ID, b.Holder.ID),
			len(a.Route)-len(b.Route), cmp.Compare(a.Via, b.Via))
	})
	return slices.CompactFunc(list, func(a, b Access) bool {
		return a.Path == b.Path && a.Holder == b.Holder && a.Via == b.Via && a.Writable == b.Writable &&
			a.Stored == b.Stored && slices.Equal(a.Route, b.Route) && slices.Equal(a.Except, b.Except)
	})
}
