package audit

import "slices"

// listedParts is how many of a holder's protected paths a comparison lists one by one.
const listedParts = 3

// withPartsFolded shortens a comparison in which exceptions have come or gone. A part is listed once for its holder,
// and where there are many, the first stands for all that never does not name.
func withPartsFolded(changes []Access, never []string) []Access {
	type way struct {
		holder   Subject
		writable bool
	}
	type place struct {
		way
		path string
	}
	listed, unnamed := map[place]bool{}, map[way][]string{}
	changes = slices.DeleteFunc(changes, func(a Access) bool {
		if !a.Part {
			return false
		}
		own := way{a.Holder, a.Writable}
		if listed[place{own, a.Path}] || listed[place{way{a.Holder, true}, a.Path}] {
			return true
		}
		listed[place{own, a.Path}] = true
		if !slices.Contains(never, a.Path) {
			unnamed[own] = append(unnamed[own], a.Path)
		}
		return false
	})
	folded := []Access{}
	for _, a := range changes {
		alike := unnamed[way{a.Holder, a.Writable}]
		if a.Part && len(alike) > listedParts && !slices.Contains(never, a.Path) {
			if a.Path != alike[0] {
				continue
			}
			a.Also = alike[1:]
		}
		folded = append(folded, a)
	}
	return folded
}
