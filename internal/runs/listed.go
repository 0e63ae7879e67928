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
	// UndoneBy has the ids of its undos that have not been undone themselves. One may have left some files.
	UndoneBy []string `json:"undoneBy"`
	// Background is true while a process that it left lives on after its end.
	Background bool `json:"background"`
	// Matched counts the changes at the path that was asked about. They come first.
	Matched int `json:"matched,omitzero"`
	// HasCheckpoint is false for a run of an earlier version, which has neither a diff nor an undo.
	HasCheckpoint bool `json:"hasCheckpoint"`
}

// undosOf takes the runs newest first, so that it is known of each undo whether that stands.
func undosOf(files []record.RunFile) map[string][]string {
	undos := map[string][]string{}
	for _, file := range files {
		run := file.Run
		if run.Undoes != "" && len(undos[run.ID]) == 0 && len(run.Changed) > 0 {
			undos[run.Undoes] = append(undos[run.Undoes], run.ID)
		}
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
		before[r.Short(edit.Path)] = edit.Before
	}
	for i, change := range r.Changed {
		was, stored := before[change.Path]
		switch {
		case change.CannotUndo != "" || change.By == record.ByCommit:
		case !stored && !file.Unfinished():
			r.Changed[i].CannotUndo = Pruned
		case was.Content != checkpoint.ID{} && !book.Store.Has(ctx, was.Content):
			r.Changed[i].CannotUndo = "its earlier content has been pruned"
		}
	}
	return nil
}
