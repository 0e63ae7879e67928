package runs

import (
	"context"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/store/record"
)

// addHistory sets the run's commits and branches, and adds to its changes the files that changed only in its commits.
func addHistory(ctx context.Context, file *record.RunFile, moves []checkpoint.Move, edits []checkpoint.Edit) {
}

// HistoryUndo gives the commands that would take back what a run did to Git's references. It runs none.
func HistoryUndo(ctx context.Context, run record.Run) []string { return nil }
