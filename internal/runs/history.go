package runs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
)

const (
	maxCommits  = 200
	maxBranches = 1000
)

// history sums up one run's moves.
type history struct {
	file   *record.RunFile
	edited map[string]bool
	// gone has the ids of the references that the run removed. A checkout that it moved has them in its new place.
	gone []string
	// Worktrees of one repository see the same moves and commits. These are by what they share.
	moves   map[[4]string]bool
	commits map[[2]string]bool
	// committed has the files that changed only in a commit, by their path in the record.
	committed map[string]record.Change
}

// addHistory sets the run's commits and branches, and adds to its changes the files that changed only in its commits.
func addHistory(ctx context.Context, file *record.RunFile, moves []checkpoint.Move, edits []checkpoint.Edit) {
	file.Run.Commits, file.Run.Branches = []record.Commit{}, []record.Branch{}
	if len(moves) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	h := history{
		file: file, edited: map[string]bool{}, moves: map[[4]string]bool{}, commits: map[[2]string]bool{},
		committed: map[string]record.Change{},
	}
	for _, edit := range edits {
		h.edited[edit.Path] = true
	}
	byRepository := map[string][]checkpoint.Move{}
	for _, move := range moves {
		byRepository[move.Repository] = append(byRepository[move.Repository], move)
		if move.To == "" && checkout.IsID(move.From) {
			h.gone = append(h.gone, move.From)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byRepository)) {
		h.addRepository(ctx, dir, byRepository[dir])
	}
	h.listCommitted()
}

func (h *history) addRepository(ctx context.Context, dir string, moves []checkpoint.Move) {
	run, refs := &h.file.Run, checkout.ReadRefs(dir, nil)
	for _, move := range moves {
		key := [4]string{refs.Shared(), move.Ref, move.From, move.To}
		switch {
		case move.Ref == checkout.UnknownRefs:
			Doubt(run, fmt.Sprintf("the commits and branches in %s may not all be listed: %s", dir, move.To))
		case h.moves[key] && move.Ref != checkout.Head:
		case len(run.Branches) == maxBranches:
			Doubt(run, fmt.Sprintf("only the first %d of the branches and tags are listed", maxBranches))
		default:
			h.moves[key], run.Branches = true, append(run.Branches, branchOf(*run, move))
		}
	}
	if err := h.addCommits(ctx, dir, refs, moves); err != nil {
		Doubt(run, fmt.Sprintf("the commits in %s could not all be read: %v", dir, err))
	}
}

// addCommits goes on after an error, and gives the first.
func (h *history) addCommits(ctx context.Context, dir string, refs *checkout.Refs, moves []checkpoint.Move) error {
	advances := advancesOf(refs, moves)
	if len(advances) == 0 {
		return nil
	}
	objects, err := checkout.OpenObjects(ctx, dir)
	if err != nil {
		return err
	}
	defer objects.Close()
	held := heldBefore(refs, moves)
	for _, id := range h.gone {
		held[id] = true
	}
	for _, move := range advances {
		brought, unread := objects.Brought(move, held, h.file.Spans.Cover)
		err = cmp.Or(err, unread)
		if len(brought.IDs) == 0 {
			continue
		}
		_, branch := kindOf(move.Ref)
		for _, id := range brought.IDs {
			h.addCommit(refs, record.Commit{Repository: h.file.Run.Short(dir), ID: id, Branch: branch})
		}
		between := record.Between{Repository: h.file.Run.Short(dir), From: cmp.Or(move.From, brought.Base), To: move.To}
		files, unread := objects.Between(between.From, between.To)
		isCheckedOut := move.Ref == checkout.Head || move.Ref == refs.Value(checkout.Head)
		err = cmp.Or(err, unread, h.addFiles(ctx, dir, between, files, isCheckedOut))
	}
	return err
}

func (h *history) addCommit(refs *checkout.Refs, commit record.Commit) {
	run, key := &h.file.Run, [2]string{refs.Shared(), commit.ID}
	switch {
	case h.commits[key]:
	case len(run.Commits) == maxCommits:
		Doubt(run, fmt.Sprintf("only %d of the commits are listed", maxCommits))
	default:
		h.commits[key], run.Commits = true, append(run.Commits, commit)
	}
}

// advancesOf gives the moves that may have brought commits, with ids for their values. Those of branches come first, so
// that a commit is listed under its branch.
func advancesOf(refs *checkout.Refs, moves []checkpoint.Move) []checkout.RefMove {
	var branches, others []checkout.RefMove
	isNew := slices.ContainsFunc(moves, func(m checkpoint.Move) bool { return m.Ref == checkout.Head && m.From == "" })
	for _, move := range moves {
		plain := checkout.RefMove{Ref: move.Ref, From: move.From, To: move.To}
		switch kind, _ := kindOf(move.Ref); {
		case move.To == "":
		case kind == record.KindBranch:
			branches = append(branches, plain)
		case kind == record.KindTag && !isNew: // a clone's tags are not its own
			others = append(others, plain)
		case kind == record.KindHead && checkout.IsID(move.To):
			if !checkout.IsID(move.From) {
				plain.From = ""
			}
			others = append(others, plain)
		case kind == record.KindHead && move.From == "" && refs.Value(move.To) != "":
			// A new linked worktree has no move of its branch.
			others = append(others, checkout.RefMove{Ref: move.To, To: refs.Value(move.To)})
		}
	}
	return append(branches, others...)
}

// heldBefore gives the ids that references have now, with the run's own moves taken back.
func heldBefore(refs *checkout.Refs, moves []checkpoint.Move) map[string]bool {
	values := refs.All()
	for _, move := range slices.Backward(moves) {
		values[move.Ref] = move.From
	}
	held := map[string]bool{}
	for _, value := range values {
		if checkout.IsID(value) {
			held[value] = true
		}
	}
	return held
}

// kindOf gives a reference's kind and its short name, or no kind for one that is not followed.
func kindOf(ref string) (kind, name string) {
	switch {
	case ref == checkout.Head:
		return record.KindHead, ref
	case ref == checkout.Stash:
		return record.KindStash, "stash"
	case strings.HasPrefix(ref, checkout.Tags):
		return record.KindTag, strings.TrimPrefix(ref, checkout.Tags)
	case strings.HasPrefix(ref, checkout.Branches):
		return record.KindBranch, strings.TrimPrefix(ref, checkout.Branches)
	}
	return "", ref
}

func branchOf(run record.Run, move checkpoint.Move) record.Branch {
	branch := record.Branch{
		Repository: run.Short(move.Repository), Change: changeWord(move.From != "", move.To != ""), Also: move.Also,
	}
	branch.Kind, branch.Name = kindOf(move.Ref)
	branch.From, branch.FromBranch = idOrBranch(move.From)
	branch.To, branch.ToBranch = idOrBranch(move.To)
	return branch
}

func idOrBranch(value string) (id, branch string) {
	if checkout.IsID(value) {
		return value, ""
	}
	return "", strings.TrimPrefix(value, checkout.Branches)
}

func changeWord(was, is bool) string {
	switch {
	case !was:
		return "added"
	case !is:
		return "removed"
	}
	return "changed"
}

func checkoutOf(run record.Run, repository string) string {
	return filepath.FromSlash(run.Whole(repository))
}
