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

// Tips gives HEAD, the branches and the stash, which is what is worth keeping for another process. It is empty where
// they cannot be read.
func (r *Refs) Tips() map[string]string {
	tips := map[string]string{}
	if r.problem != nil {
		return tips
	}
	for _, ref := range r.mayHaveMoved(&Refs{packed: &packedRefs{}, head: r.head}) {
		if value := r.Value(ref); value != "" && isFollowed(ref) && !strings.HasPrefix(ref, Tags) {
			tips[ref] = value
		}
	}
	return tips
}

// SinceTips is [Refs.Since] for the [Refs.Tips] of an earlier reading.
func (r *Refs) SinceTips(earlier map[string]string) (moves []RefMove) {
	if r.problem != nil {
		return nil
	}
	now, theirs := r.Tips(), r.branchesOfOthers(r)
	all := maps.Clone(now)
	if len(earlier) == 0 && r.place.linked() {
		all = map[string]string{Head: r.head}
	}
	maps.Copy(all, earlier)
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		if earlier[ref] != now[ref] && !theirs[ref] && len(moves) < maxMoves {
			moves = append(moves, RefMove{ref, earlier[ref], now[ref]})
		}
	}
	return moves
}
