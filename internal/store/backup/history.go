package backup

import (
	"slices"
)

// replay works out from the finished restores which runs are undone now.
func replay(all []Backup) {
	undone := make([]bool, len(all))
	before := make([][]bool, len(all)) // what was undone when each restore began
	for now := range all {
		if all[now].Action != Restore {
			continue
		}
		before[now] = slices.Clone(undone)
		at := slices.IndexFunc(all[:now], func(b Backup) bool { return b.ID == all[now].Restored })
		all[now].redoes = at < 0 || !all[at].redoes
		if at < 0 {
			continue
		}
		if before[at] != nil {
			copy(undone[:at], before[at])
		}
		for later := at; later < now; later++ {
			if all[later].Action != Restore && (later == at || all[later].overlaps(all[at])) {
				undone[later] = true
			}
		}
	}
	for i := range all {
		all[i].Undone = undone[i]
	}
}

func (b Backup) overlaps(other Backup) bool {
	return slices.ContainsFunc(b.Files, func(x File) bool {
		return slices.ContainsFunc(other.Files, func(y File) bool { return x.Path == y.Path })
	})
}
