package runs

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/store/record"
)

// Listed is a run, with what has become of it since it was recorded.
type Listed struct {
	record.Run
	// UndoneBy has the ids of its undos that have not been undone themselves.
	UndoneBy []string `json:"undoneBy"`
	// UndonePartly is true if those have left some of its changes.
	UndonePartly bool `json:"undonePartly,omitzero"`
	// Background is true while a process that it left lives on after its end.
	Background bool `json:"background"`
	// Matched counts the changes at the path that was asked about. They come first.
	Matched int `json:"matched,omitzero"`
	// HasCheckpoint is false for a run of an earlier version, which has neither a diff nor an undo.
	HasCheckpoint bool `json:"hasCheckpoint"`
}

// undoing is how far a run has been undone.
type undoing struct {
	by     []string
	partly bool
	// newest is the place, among the runs, of the newest of those.
	newest int
}

// undosOf takes the runs newest first, so that it is known of each undo whether that stands.
func undosOf(files []record.RunFile) map[string]undoing {
	undos := map[string]undoing{}
	for i, file := range files {
		undo := file.Run
		if undo.Undoes == "" || len(undo.Changed) == 0 {
			continue
		}
		run, takenBack := undos[undo.Undoes], undos[undo.ID]
		stands := len(takenBack.by) == 0 || takenBack.partly
		if stands && len(run.by) == 0 { // what it left is all that the older ones left too
			run.newest, run.partly = i, undo.Left > 0 || file.Unfinished()
		}
		if stands {
			run.by = append(run.by, undo.ID)
		}
		if len(run.by) > 0 && len(takenBack.by) > 0 && takenBack.newest < run.newest {
			run.partly = true
		}
		undos[undo.Undoes] = run
	}
	return undos
}

// complete adds what only a run that is shown needs. It leaves no list null.
func (r *Listed) complete(ctx context.Context, book *Book, file record.RunFile) error {
	r.RunID, r.HasCheckpoint = r.ShownID(), file.Followed
	goesOn := slices.ContainsFunc(file.Spans, func(span record.Span) bool { return span.Until.IsZero() })
	r.Background = !r.EndedAt.IsZero() && file.Uncompared && goesOn && record.IsHeld(book.State, file)
	r.Changed, r.Commits, r.Branches = listOf(r.Changed), listOf(r.Commits), listOf(r.Branches)
	r.Findings, r.Uncertain, r.UndoneBy = listOf(r.Findings), listOf(r.Uncertain), listOf(r.UndoneBy)
	if r.Bounds.By != "" {
		r.Bounds.Write, r.Bounds.Read = listOf(r.Bounds.Write), listOf(r.Bounds.Read)
	}
	r.Authority.Roots = listOf(r.Authority.Roots)
	r.Calls.Add(record.Calls{})
	if !file.Followed || len(r.Changed) == 0 {
		return nil
	}
	return r.markPruned(ctx, book, file)
}

func listOf[T any](items []T) []T { return append([]T{}, items...) }

// Pruned is said of a change that the store no longer has.
const Pruned = "its checkpoint has been pruned"

// markPruned goes by the store as it is now. The record says only what was not kept in the first place.
func (r *Listed) markPruned(ctx context.Context, book *Book, file record.RunFile) error {
	edits, err := book.Store.Edits(ctx, file.Name())
	if err != nil {
		return err
	}
	before := map[string]checkpoint.State{}
	for _, edit := range slices.Backward(edits) {
		before[AsRecorded(r.Short(edit.Path))] = edit.Before
	}
	for i, change := range r.Changed {
		was, stored := before[AsRecorded(change.Path)]
		switch {
		case change.CannotUndo != "" || change.By == record.ByCommit:
		case !stored && !file.Unfinished():
			r.Changed[i].CannotUndo = Pruned
		case was.IsRead() && !book.Store.Has(ctx, was.Content):
			r.Changed[i].CannotUndo = "its earlier content has been pruned"
		}
	}
	return nil
}
