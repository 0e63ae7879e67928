package checkpoint

import (
	"slices"
	"strings"
)

// byExactness has the most exact first.
var byExactness = []string{ByUndo, ByTool, ByCommand, ByBackground}

// Join adds later edits to those of a run as [Store.Record] would, in memory.
func Join(edits, later []Edit) []Edit {
	all := byPath(slices.Concat(edits, later))
	joined := all[:0]
	for _, edit := range all {
		joined = joinEdit(joined, edit)
	}
	return joined
}

// byPath leaves those of one path in their order. It gives a copy unless they are sorted already.
func byPath(edits []Edit) []Edit {
	compare := func(a, b Edit) int { return strings.Compare(a.Path, b.Path) }
	if !slices.IsSortedFunc(edits, compare) {
		edits = slices.Clone(edits)
		slices.SortStableFunc(edits, compare)
	}
	return edits
}

// joinEdit adds an edit to a list that ends with the others of its path.
func joinEdit(edits []Edit, later Edit) []Edit {
	if later.Before.Same(later.After) {
		return edits
	}
	last := len(edits) - 1
	if last < 0 || edits[last].Path != later.Path || !edits[last].After.Same(later.Before) {
		return append(edits, later)
	}
	earlier := edits[last]
	later.Before = earlier.Before
	later.Also = union(earlier.Also, later.Also)
	later.Unsure = earlier.Unsure || later.Unsure
	if slices.Index(byExactness, earlier.By) > slices.Index(byExactness, later.By) {
		later.By = earlier.By
	}
	return joinEdit(edits[:last], later)
}

// JoinMoves is [Join] for moves.
func JoinMoves(moves, later []Move) []Move {
	type reference struct{ repository, name string }
	var joined []Move
	places := map[reference][]int{} // of each one's moves in joined
	for _, move := range slices.Concat(moves, later) {
		ref := reference{move.Repository, move.Ref}
		at := places[ref]
		if len(at) > 0 && joined[at[len(at)-1]].To == move.From {
			earlier := &joined[at[len(at)-1]]
			earlier.To, earlier.Also = move.To, union(earlier.Also, move.Also)
			if earlier.From == earlier.To {
				places[ref] = at[:len(at)-1]
			}
		} else if move.From != move.To {
			places[ref] = append(at, len(joined))
			joined = append(joined, move)
		}
	}
	return slices.DeleteFunc(joined, func(move Move) bool { return move.From == move.To })
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
