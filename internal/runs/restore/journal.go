package restore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/record"
)

// journal is the undo's own run.
type journal struct {
	state statedir.State
	store *checkpoint.Store
	file  record.RunFile
	hold  *flock.Flock
}

func draftName(undo record.RunFile) string { return ".remit-undo-" + undo.ID() }

func beginJournal(
	state statedir.State, checkpoints *checkpoint.Store, undone record.Run, caller string,
) (*journal, error) {
	file := record.RunFile{Followed: true, Run: record.Run{
		RunID: "undo-" + strings.ToLower(rand.Text()[:10]), Title: "Undo of " + undone.ShownID(),
		Trigger: record.TriggerUndo, Undoes: undone.ID, Caller: caller, Allow: true,
		Workspace: undone.Workspace, StartedAt: time.Now(),
		Uncertain: []string{"the undo has not finished, so some of these changes may not have been made"},
	}}
	file.Run.Calls.Add(record.Calls{})
	record.PlaceLast(state, &file)
	file.Run.ID = file.ID()
	j, err := holdJournal(state, checkpoints, file)
	if err != nil {
		return nil, err
	}
	if err := j.save(); err != nil {
		j.release()
		record.Forget(state, file)
		return nil, err
	}
	return j, nil
}

func holdJournal(state statedir.State, checkpoints *checkpoint.Store, file record.RunFile) (*journal, error) {
	hold, err := record.Hold(state, file)
	if err != nil {
		return nil, err
	}
	return &journal{state: state, store: checkpoints, file: file, hold: hold}, nil
}

func (j *journal) release() { _ = j.hold.Close() }

func (j *journal) save() error {
	if err := record.SaveRun(j.state, j.file); err != nil {
		return err
	}
	dir := record.RunsDir(j.state)
	return errors.Join(store.SyncFile(filepath.Join(dir, j.file.Name()+".json")), store.SyncFolders(dir, j.state.Dir))
}

func (j *journal) record(ctx context.Context, edits []checkpoint.Edit) error {
	return j.store.Record(ctx, checkpoint.Entry{Edits: map[string][]checkpoint.Edit{j.file.Name(): edits}})
}

func undoEdit(path string, before, after checkpoint.State) checkpoint.Edit {
	delta := checkpoint.Delta{Path: path, Before: before, After: after, At: time.Now()}
	return checkpoint.Edit{Delta: delta, By: checkpoint.ByUndo}
}

// intention is what the record says that a path has become.
type intention struct {
	node  *node
	after checkpoint.State
}

const intentionsAtOnce = 4096

// intend puts on disk what a rehearsal has found that it will do, to about so many paths.
func (j *journal) intend(ctx context.Context, root *node, about int) ([]intention, error) {
	intended := make([]intention, 0, about)
	for n := range root.all() {
		if !n.changes() && !n.opened {
			continue
		}
		after := n.now
		switch {
		case !n.changes():
			after.Mode |= ownersAccess
		case after.Same(n.was()): // the edit that says that the folder is open must stay until it is not
			after = n.found
		case n.source == nil && !n.inPlace:
			after.Stamp = checkpoint.Stamp{Size: after.Stamp.Size} // the rest is another inode's
		}
		if after.IsFolder() && n.source == nil {
			after.Kind = checkpoint.Folder
		}
		intended = append(intended, intention{n, after})
	}
	// A kill between two parts leaves intentions of which none was begun.
	var edits []checkpoint.Edit
	for part := range slices.Chunk(intended, intentionsAtOnce) {
		edits = edits[:0]
		for _, meant := range part {
			if n := meant.node; !meant.after.Same(n.found) {
				edits = append(edits, undoEdit(n.path, n.found, meant.after))
			}
		}
		if err := j.record(ctx, edits); err != nil {
			return nil, err
		}
	}
	return intended, j.store.Sync(ctx)
}

// correct makes the record say what was really done.
func (j *journal) correct(ctx context.Context, intended []intention) error {
	var edits []checkpoint.Edit
	for _, meant := range intended {
		if n := meant.node; !n.now.Same(meant.after) {
			edits = append(edits, undoEdit(n.path, meant.after, n.now))
		}
	}
	return j.record(ctx, edits)
}

// finish says that the run is over, once all that it did is on disk.
func (j *journal) finish(ctx context.Context) error {
	edits, err := j.store.Edits(ctx, j.file.Name())
	if err != nil {
		return err
	}
	if err := flush(foldersOf(edits)); err != nil {
		return fmt.Errorf("putting the restored files on disk: %w", err)
	}
	if err := j.store.Sync(ctx); err != nil {
		return err
	}
	j.file.Run.EndedAt, j.file.Run.Uncertain = time.Now(), nil
	runs.SetChanges(&j.file.Run, edits)
	if err := j.save(); err != nil {
		return err
	}
	record.Forget(j.state, j.file)
	return nil
}

// foldersOf gives those in which edits lie.
func foldersOf(edits []checkpoint.Edit) []string {
	folders := map[string]bool{}
	for _, edit := range edits {
		folders[filepath.Dir(edit.Path)] = true
	}
	return slices.Collect(maps.Keys(folders))
}
