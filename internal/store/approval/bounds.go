package approval

import "slices"

// Bounds are the statements of the grants file on a card's agent. The zero value is that of one which is not bound.
// Unlike the rest of an approval they may change, as long as they only narrow, since grants expire by themselves.
type Bounds struct {
	Given    []string `json:"given"`
	Withheld []string `json:"withheld"`
}

// digested is what is stored.
func (b *Bounds) digested() Bounds {
	if b == nil {
		return Bounds{}
	}
	digests := func(statements []string) (all []string) {
		for _, statement := range statements {
			all = append(all, exactDigest(statement))
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	return Bounds{Given: digests(b.Given), Withheld: digests(b.Withheld)}
}

// changesTo takes both as they are stored.
func (b Bounds) changesTo(now Bounds) []string {
	wasBound := len(b.Withheld) > 0
	if wasBound && (!allIn(now.Given, b.Given) || !allIn(b.Withheld, now.Withheld)) {
		return []string{"the agent's grants, which give more"}
	}
	return nil
}

func allIn(items, sorted []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool {
		_, found := slices.BinarySearch(sorted, item)
		return !found
	})
}
