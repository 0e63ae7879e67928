// Package runs says what the workers' runs have done to their folders.
package runs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

const (
	maxChanges = 1000
	// lookTimeout bounds one look at a folder's files.
	lookTimeout = 20 * time.Second
)

// RecordStart keeps the state of a run's files, from which [Compare] tells what has changed.
func RecordStart(ctx context.Context, state statedir.State, file record.RunFile) error {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return record.SaveSnapshot(state, file, checkout.Take(ctx, watchOf(file).Dir, nil))
}

// Compare fills in what the run has changed and planted by now. The findings need nothing but the run's own file.
func Compare(ctx context.Context, state statedir.State, file *record.RunFile) {
	run := &file.Run
	start, err := record.Snapshot(state, *file)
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
	now := checkout.Take(ctx, start.Dir, start.Files)
	run.Changed = nil
	for _, change := range now.Since(ctx, start) {
		run.Changed = append(run.Changed, record.Change{Path: change.Path, Change: change.Change})
	}
	if len(run.Changed) > maxChanges {
		Doubt(run, fmt.Sprintf("only the first %d of the changed files are listed", maxChanges))
		run.Changed = run.Changed[:maxChanges]
	}
	for _, gap := range slices.Concat(start.Gaps, now.Gaps) {
		Doubt(run, gap)
	}
}

// Doubt notes why a run's changes are uncertain.
func Doubt(run *record.Run, why string) {
	if !slices.Contains(run.Uncertain, why) {
		run.Uncertain = append(run.Uncertain, why)
	}
}
