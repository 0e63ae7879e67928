package runs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

// SumUp fills in what a followed run has changed, committed and planted.
func SumUp(ctx context.Context, store *checkpoint.Store, file *record.RunFile, seen ledger.Seen) {
	edits, err := store.Edits(ctx, file.Name())
	findTouched(ctx, file, seen.LeftOut, edits)
	moves, movesErr := store.Moves(ctx, file.Name())
	if err != nil || movesErr != nil {
		Doubt(&file.Run, UnreadCheckpoints)
	}
	sumUp(ctx, file, edits, moves, seen)
}

// UnreadCheckpoints is the doubt of a run whose changes are not known.
const UnreadCheckpoints = "its checkpoints could not be read"

func sumUp(
	ctx context.Context, file *record.RunFile, edits []checkpoint.Edit, moves []checkpoint.Move, seen ledger.Seen,
) {
	SetChanges(&file.Run, edits)
	addTouched(file, edits)
	addHistory(ctx, file, moves, edits)
	addEmptiedRepositories(ctx, &file.Run, moves, edits)
	var known *Known
	if seen.Whole {
		known = &Known{Repositories: seen.Repositories, Touched: file.Touched}
	}
	FindPlanted(ctx, file, edits, known)
}

// SetChanges sums up edits, which are by path, in a run's record.
func SetChanges(run *record.Run, edits []checkpoint.Edit) {
	changes := ChangesOf(*run, edits)
	listed := min(len(changes), maxChanges)
	run.Changed, run.Unlisted = slices.Clone(changes[:listed]), len(changes)-listed
	var others []string
	for _, edit := range edits {
		others = append(others, edit.Also...)
		slices.Sort(others)
		others = slices.Compact(others)
		if edit.By == checkpoint.ByBackground {
			Doubt(run, "a change by its background process is known only by its time, and may be another's")
		}
		if edit.Unsure {
			Doubt(run, "some changes came while nothing watched, and may be another's")
		}
	}
	if len(others) > 0 {
		Doubt(run, "some changes could also have been made by "+strings.Join(others[:min(len(others), 10)], ", "))
	}
}

// ChangesOf gives one change for each path. A folder has one only if nothing in it tells the same.
func ChangesOf(run record.Run, edits []checkpoint.Edit) []record.Change {
	return changesOf(run, edits, findRenames(edits))
}

// changesOf takes the renames apart, since some of a run's edits may have only one end of them.
func changesOf(run record.Run, edits []checkpoint.Edit, moved renames) (changes []record.Change) {
	parents := map[string]bool{}
	for _, edit := range edits {
		parents[filepath.Dir(edit.Path)] = true
	}
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].Path == edits[0].Path {
			n++
		}
		whole := checkpoint.Delta{Before: edits[0].Before, After: edits[n-1].After}
		if !whole.FolderCameOrWent() || !parents[edits[0].Path] {
			changes = append(changes, changeOf(run, edits[:n], moved))
		}
		edits = edits[n:]
	}
	return changes
}

func changeOf(run record.Run, edits []checkpoint.Edit, moved renames) record.Change {
	first, last := edits[0], edits[len(edits)-1]
	change := record.Change{Path: run.Short(first.Path), Change: "changed", By: last.By, CannotUndo: moved.whyLost(last)}
	switch {
	case last.After.Kind == checkpoint.Absent:
		change.Change = "removed"
	case first.Before.Kind == checkpoint.Absent:
		change.Change = "added"
	}
	for _, edit := range edits {
		change.Also = append(change.Also, edit.Also...)
	}
	slices.Sort(change.Also)
	change.Also = slices.Compact(change.Also)
	return change
}
