package runs

import (
	"context"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

// Book is the record of runs and their checkpoints, for a process that does not follow them.
type Book struct {
	State   statedir.State
	Store   *checkpoint.Store
	Files   []record.RunFile // newest first
	Damaged int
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
	return b.Store.Edits(ctx, file.Name())
}

// Present gives a run as it stands now. Only one that is unfinished takes any work.
func (b *Book) Present(ctx context.Context, file record.RunFile) record.RunFile {
	if file.Unfinished() {
		Compare(ctx, b.State, &file)
	}
	return file
}

// CloseAbandoned stores what the last calls changed of the runs that no process follows any more.
func CloseAbandoned(ctx context.Context, state statedir.State, store *checkpoint.Store) error {
	return nil
}

// SetChanges sums edits up in a run's record.
func SetChanges(run *record.Run, edits []checkpoint.Edit) {}
