package restore

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// halted is an undo that was interrupted, with its intentions checked against the folders.
type halted struct {
	file        record.RunFile
	done        []checkpoint.Edit // what it really did
	corrections []checkpoint.Edit // these make its record say so
	folders     []string          // where it may have left a temporary file
}

// isUnfinishedUndo is true for the run itself, or for an undo of it.
func isUnfinishedUndo(file, run record.RunFile) bool {
	return file.Run.Trigger == record.TriggerUndo && file.Unfinished() &&
		(file.Run.ID == run.Run.ID || file.Run.Undoes == run.Run.ID)
}

// findHalted gives nil if there is none.
func findHalted(ctx context.Context, book *runs.Book, run record.RunFile) (*halted, error) {
	at := slices.IndexFunc(book.Files, func(file record.RunFile) bool { return isUnfinishedUndo(file, run) })
	if at < 0 {
		return nil, nil
	}
	intended, err := book.Store.Edits(ctx, book.Files[at].Name())
	if err != nil {
		return nil, err
	}
	root := grow(intended, nil)
	if err := root.lookBelow(ctx); err != nil {
		return nil, err
	}
	moving := map[uint64]bool{}
	for _, edit := range intended {
		moving[edit.After.Stamp.Inode] = edit.After.Stamp.Inode != 0
	}
	h := &halted{file: book.Files[at], folders: foldersOf(intended)}
	for n := range root.all() {
		if n.edit == nil {
			continue
		}
		reached := n.reached(moving[n.edit.Before.Stamp.Inode])
		if !reached.Same(n.edit.After) {
			h.corrections = append(h.corrections, undoEdit(n.path, n.edit.After, reached))
		}
		if !reached.Same(n.edit.Before) {
			h.done = append(h.done, undoEdit(n.path, n.edit.Before, reached))
		}
	}
	return h, nil
}

// reached gives how far an intention got. A state that the undo never makes is someone else's doing.
func (n *node) reached(movedAway bool) checkpoint.State {
	before, after, found := n.edit.Before, n.edit.After, n.found
	switch {
	case n.hidden != nil: // it shuts a folder only after all that is in it
		return after
	case found.Same(before):
		return before
	case n.holds(after):
		found.Kind, found.Gap = after.Kind, after.Gap
		return found
	case found.Same(after), isOpened(found, before), isOpened(found, after):
		return found
	case found.Kind == checkpoint.Absent && (movedAway || before.IsFolder() != after.IsFolder()):
		return found
	}
	return before
}

// takeOver clears the temporary files, and makes the record true.
func (h *halted) takeOver(ctx context.Context, state statedir.State, store *checkpoint.Store) (*journal, error) {
	j, err := holdJournal(state, store, h.file)
	if err != nil {
		return nil, err
	}
	for _, path := range h.folders {
		if folder, err := openDir(path); err == nil {
			folder.discard(draftName(h.file))
			folder.close()
		}
	}
	if err := j.record(ctx, h.corrections); err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}
