package checkout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// UnknownRefs stands in a [RefMove] for moves that cannot be told. Its To says why, in words.
const UnknownRefs = "unknown"

// maxMoves bounds the moves between two readings, since a clone may bring any number of tags.
const maxMoves = 1000

// RefMove is a change to one reference. Its values are those of [Refs.Value].
type RefMove struct{ Ref, From, To string }

// Since gives the moves from earlier references, which are nil for a repository that was not there.
func (r *Refs) Since(earlier *Refs) []RefMove {
	if r == earlier {
		return nil
	}
	if earlier == nil {
		earlier = &Refs{packed: &packedRefs{}}
	}
	if problem := cmp.Or(r.problem, earlier.problem); problem != nil {
		if slices.Equal(r.signs, earlier.signs) {
			return nil
		}
		return []RefMove{{Ref: UnknownRefs, To: problem.Error()}}
	}
	var moves []RefMove
	theirs := r.branchesOfOthers(earlier)
	for _, ref := range r.mayHaveMoved(earlier) {
		if from, to := earlier.Value(ref), r.Value(ref); from != to && isFollowed(ref) && !theirs[ref] {
			moves = append(moves, RefMove{ref, from, to})
		}
	}
	if len(moves) > maxMoves {
		return append(moves[:maxMoves], RefMove{Ref: UnknownRefs, To: errTooMuch.Error()})
	}
	return moves
}

func isFollowed(ref string) bool {
	return ref == Head || ref == Stash || strings.HasPrefix(ref, Branches) || strings.HasPrefix(ref, Tags)
}

// mayHaveMoved gives names in order, which puts HEAD first and the tags last.
func (r *Refs) mayHaveMoved(earlier *Refs) []string {
	names := []string{Head}
	// A linked worktree that comes or goes does not bring or take the repository's references.
	if r.head == "" && earlier.place.linked() || earlier.head == "" && r.place.linked() {
		return names
	}
	sets := []map[string]string{r.loose, earlier.loose}
	if r.packed != earlier.packed {
		sets = append(sets, r.packed.tips, earlier.packed.tips)
	}
	for _, set := range sets {
		names = slices.AppendSeq(names, maps.Keys(set))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// branchesOfOthers gives those that are moved from another worktree. The making of a worktree counts as work in the
// main one.
func (r *Refs) branchesOfOthers(earlier *Refs) map[string]bool {
	theirs := map[string]bool{}
	for worktree, head := range r.others {
		if _, wasThere := earlier.others[worktree]; wasThere || r.place.linked() {
			theirs[head] = true
		}
	}
	for worktree, head := range earlier.others {
		if _, stays := r.others[worktree]; stays || r.place.linked() {
			theirs[head] = true
		}
	}
	delete(theirs, r.head)
	delete(theirs, earlier.head)
	return theirs
}
