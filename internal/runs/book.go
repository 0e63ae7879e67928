package runs

import (
	"context"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

// Book is the record of runs and their checkpoints, for a process that does not follow them.
type Book struct {
	State   statedir.State
	Store   *checkpoint.Store
	Files   []record.RunFile // newest first
	Damaged int

	pending checkpoint.Entry // what the open calls have changed; zero until that is needed
}

// OpenBook changes nothing. Close it afterwards.
func OpenBook(ctx context.Context, state statedir.State) (*Book, error) {
	files, damaged, err := record.Runs(state)
	if err != nil {
		return nil, err
	}
	store, err := checkpoint.OpenToRead(ctx, state)
	if err != nil {
		return nil, err
	}
	return &Book{State: state, Store: store, Files: files, Damaged: damaged}, nil
}

// Close frees the store.
func (b *Book) Close() { _ = b.Store.Close() }

// Edits gives all of a run's, also those of a call that goes on, or whose end nobody saw. The new contents of those
// are only on the disk.
func (b *Book) Edits(ctx context.Context, file record.RunFile) ([]checkpoint.Edit, error) {
	edits, err := b.Store.Edits(ctx, file.Name())
	if err != nil || !file.Unfinished() {
		return edits, err
	}
	if b.pending.Edits == nil {
		b.pending, err = ledger.Preview(ctx, b.Store)
	}
	return checkpoint.Join(edits, b.pending.Edits[file.Name()]), err
}

// Present gives a run as it stands now. Only one that is unfinished takes any work.
func (b *Book) Present(ctx context.Context, file record.RunFile) record.RunFile {
	switch {
	case !file.Unfinished():
	case !file.Followed:
		CompareOld(ctx, b.State, &file)
	default:
		edits, err := b.Edits(ctx, file)
		if err != nil {
			Doubt(&file.Run, UnreadCheckpoints)
		}
		calls, _ := b.Store.OpenCalls(ctx) // here and below, the edits have met the same error
		for _, call := range calls {
			if call.Run == file.Name() && call.By != checkpoint.ByTool {
				file.Spans = append(slices.Clip(file.Spans), record.Span{From: call.From})
			}
		}
		moves, _ := b.Store.Moves(ctx, file.Name())
		sumUp(ctx, &file, edits, checkpoint.JoinMoves(moves, b.pending.Moves[file.Name()]), ledger.Seen{})
	}
	return file
}

// AbandonedCalls gives the open calls of those runs that no process follows any more. It changes nothing.
func AbandonedCalls(ctx context.Context, state statedir.State, files []record.RunFile) ([]checkpoint.OpenCall, error) {
	store, err := checkpoint.OpenToRead(ctx, state)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	calls, err := store.OpenCalls(ctx)
	return slices.DeleteFunc(calls, func(call checkpoint.OpenCall) bool {
		at := slices.IndexFunc(files, func(file record.RunFile) bool { return file.Name() == call.Run })
		if at < 0 {
			return time.Since(call.Seen) < time.Minute // any process that lives says so each second
		}
		return record.IsHeld(state, files[at])
	}), err
}

// CloseAbandoned stores what the last calls changed of the runs that no process follows any more.
func CloseAbandoned(ctx context.Context, state statedir.State, store *checkpoint.Store) error {
	files, _, err := record.Runs(state)
	if err != nil {
		return err
	}
	calls, err := AbandonedCalls(ctx, state, files)
	if err != nil {
		return err
	}
	book := ledger.New(store, nil)
	defer book.Close()
	return book.Finish(ctx, calls)
}
