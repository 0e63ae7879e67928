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
			if !examples.covers(route.HeldPath) {
				examples.add(route.HeldPath)
				routes, listed = append(routes, route), append(listed, route.HeldPath)
			}
			break
		}
	}
	shown := heldBy(listed, anyPath)
	for _, given := range listed {
		if shown.covers(writing(given.Path)) {
			continue
		}
		if route, found := g.routeToWrite(n.Steps, given.Path); found {
			shown.add(route.HeldPath)
			routes = append(routes, route)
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
	return slices.DeleteFunc(routes, func(r Route) bool { return !r.HeldPath.Writable && all.covers(writing(r.HeldPath.Path)) })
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
			a.Stored == b.Stored && slices.Equal(a.Route, b.Route)
	})
}
