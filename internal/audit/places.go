package audit

import (
	"cmp"
	"maps"
	"slices"
)

// Place is a path of the access map, with the holders that are listed for that very path. Others may reach it
// through a folder above it or by a route that is left out, so its total is only the least.
type Place struct {
	Path    string
	Total   Total
	Holders []Peers
}

// Places lists the paths of the access map in order, with those that only cards hold last.
func (r Result) Places() (places []Place) {
	byPath, writes := map[string][]int{}, map[Subject][]int{}
	rank := map[string]int{} // -1 for a path that not only cards hold
	for i, a := range r.Access {
		byPath[a.Path] = append(byPath[a.Path], i)
		if a.Writable {
			writes[unnamed(a.Holder)] = append(writes[unnamed(a.Holder)], i)
		}
		if a.Holder.Kind != "card" {
			rank[a.Path] = -1
		}
	}
	for _, own := range writes {
		slices.SortStableFunc(own, r.compareEntries)
	}
	for _, path := range slices.SortedFunc(maps.Keys(byPath), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a, b))
	}) {
		entries := byPath[path]
		// A holder that writes a folder above the path, or something inside it, must not pass for a reader.
		for holder, power := range r.strongest(entries) {
			own := writes[holder]
			at := slices.IndexFunc(own, func(i int) bool { return PowerOf(r.Access[i]) < power && r.Access[i].Touches(path) })
			if at >= 0 {
				entries = append(entries, own[at])
			}
		}
		places = append(places, Place{path, r.count(entries, true), r.byPower(entries)})
	}
	return places
}
