package runs

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

// CompareOld fills in what an unfinished run of version 1 or 2 has changed and planted by now, from the state of its
// folder at its start. The findings need nothing but the run's own file.
func CompareOld(ctx context.Context, state statedir.State, file *record.RunFile) {
	run := &file.Run
	start, err := record.OldStart(state, *file)
	if run.Workspace != "" {
		file.Before = slices.Concat(file.Before, unseen(start.Triggers, knownBefore(*file)))
		findAnyNew(ctx, file)
	}
	if err != nil {
		Doubt(run, "the folder's state at the start was not recorded")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	changed, gaps := start.Changes(ctx)
	run.Changed = nil
	var edits []checkpoint.Edit
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		run.Changed = append(run.Changed, record.Change{Path: name, Change: changed[name]})
		edits = append(edits, checkpoint.Edit{Delta: checkpoint.Delta{Path: filepath.Join(start.Dir, name)}})
	}
	if len(run.Changed) > maxChanges {
		Doubt(run, fmt.Sprintf("only the first %d of the changed files are listed", maxChanges))
		run.Changed = run.Changed[:maxChanges]
	}
	for _, gap := range gaps {
		Doubt(run, gap)
	}
	addOldCommits(ctx, run, start, edits)
}

// addOldCommits takes only the files, since the start does not tell all that the references were.
func addOldCommits(ctx context.Context, run *record.Run, start checkout.OldStart, edits []checkpoint.Edit) {
	var moves []checkpoint.Move
	for _, move := range start.Moves() {
		moves = append(moves, checkpoint.Move{Repository: start.Dir, Ref: move.Ref, From: move.From, To: move.To})
	}
	file := record.RunFile{Run: *run, Spans: []record.Span{{From: run.StartedAt}}}
	addHistory(ctx, &file, moves, edits)
	run.Changed, run.Uncertain = file.Run.Changed, file.Run.Uncertain
}
