package audit

import (
	"cmp"
	"maps"
	"slices"
)

// Place is a path of the access map, with the holders that are listed for that very path. Others may reach it
// through a folder above it or by a route that is left out, so its total is mostly only the least.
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
	all := r.Total()
	for _, path := range slices.SortedFunc(maps.Keys(byPath), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a, b))
	}) {
		place := r.place(path, byPath[path], writes)
		// Only a path that already has every holder and every writer can have no more.
		place.Total.AtLeast = all.AtLeast || r.Evidence.Partial || place.Total != all
		places = append(places, place)
	}
	return places
}

// place adds, of a holder's writes, one that makes it stronger there. Or a writer would pass for a reader.
func (r Result) place(path string, entries []int, writes map[Subject][]int) Place {
	strongest := r.strongest(entries)
	for holder, power := range strongest {
		best := -1
		for _, i := range writes[holder] {
			a := r.Access[i]
			given := PowerOf(a)
			if len(a.Path) > len(path) {
				given = WritesInside
			}
			if given < power && a.Touches(path) {
				best, power = i, given
			}
		}
		if best >= 0 {
			entries, strongest[holder] = append(entries, best), power
		}
	}
	return Place{path, strongest.total(), r.byPower(entries, strongest)}
}
