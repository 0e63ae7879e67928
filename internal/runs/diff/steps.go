package diff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// step is a change whose contents have not been read yet.
type step struct {
	path   string // absolute, with slashes
	edit   *checkpoint.Edit
	change record.Change // all that is known of one with no edit
	read   func() (before, after version, err error)
}

func (s step) isFolderAt(path string) bool {
	return s.path == path && s.edit != nil && (s.edit.Before.IsFolder() || s.edit.After.IsFolder())
}

// version is one side of a step.
type version struct {
	*Side  // nil for nothing
	text   string
	lost   string // why the text is not known
	closed bool   // a folder that is not looked into
}

func stepsOf(ctx context.Context, book *runs.Book, file record.RunFile) ([]step, error) {
	run := file.Run
	if !file.Followed {
		return listedSteps(run), nil
	}
	edits, err := book.Edits(ctx, file)
	if err != nil {
		return nil, err
	}
	var steps []step
	edited, holdsEdits := map[string]bool{}, map[string]bool{}
	for _, edit := range edits {
		whole := filepath.ToSlash(edit.Path)
		edited[runs.AsRecorded(whole)], holdsEdits[path.Dir(whole)] = true, true
	}
	for i := range edits {
		edit := &edits[i]
		whole := filepath.ToSlash(edit.Path)
		// A folder that came or went with its files goes without saying.
		if holdsEdits[whole] && edit.FolderCameOrWent() {
			continue
		}
		steps = append(steps, step{path: whole, edit: edit, read: func() (before, after version, err error) {
			before, after = readEdit(ctx, book.Store, edit.Delta)
			return before, after, nil
		}})
	}
	for _, change := range run.Changed {
		listed := step{path: run.Whole(change.Path), change: change, read: lacking(cmp.Or(change.CannotUndo, runs.Pruned))}
		if change.By == record.ByCommit {
			listed.read = func() (before, after version, err error) {
				was, is, err := runs.Committed(ctx, run, change)
				return committed(was), committed(is), err
			}
		}
		if !edited[runs.AsRecorded(listed.path)] {
			steps = append(steps, listed)
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return strings.Compare(a.order(), b.order()) })
	return steps, nil
}

// order puts a file that replaces a folder after all that was in it.
func (s step) order() string {
	if s.edit != nil && s.edit.Before.IsFolder() && !s.edit.After.IsFolder() {
		return s.path + "0" // the character after the slash
	}
	return s.path
}

func listedSteps(run record.Run) (steps []step) {
	read := lacking("the version of remit that recorded this run kept no contents")
	for _, change := range run.Changed {
		steps = append(steps, step{path: run.Whole(change.Path), change: change, read: read})
	}
	return steps
}

func lacking(why string) func() (version, version, error) {
	return func() (before, after version, err error) { return before, after, errors.New(why) }
}

func committed(blob checkout.Version) version {
	const link = 0o120000
	switch blob.Mode {
	case 0:
		return version{}
	case link:
		return version{Side: &Side{Kind: KindLink, Mode: 0o777}, text: string(blob.Content)}
	}
	return version{Side: &Side{Kind: KindFile, Mode: Mode(blob.Mode & 0o777)}, text: string(blob.Content)}
}

func readEdit(ctx context.Context, store *checkpoint.Store, delta checkpoint.Delta) (before, after version) {
	before, after = described(delta.Before), described(delta.After)
	withOldMode := delta.After
	withOldMode.Mode = delta.Before.Mode
	if !delta.Before.Same(withOldMode) {
		before.text, before.lost = contentOf(ctx, store, delta.Path, delta.Before, "old")
		after.text, after.lost = contentOf(ctx, store, delta.Path, delta.After, "new")
	}
	return before, after
}

func described(state checkpoint.State) version {
	side := &Side{Kind: KindSpecial, Mode: Mode(checkpoint.ChmodBits(state.Mode))}
	switch {
	case state.Kind == checkpoint.Absent:
		return version{}
	case state.Kind == checkpoint.File:
		side.Kind = KindFile
	case state.Kind == checkpoint.Link:
		side.Kind = KindLink
	case state.IsFolder():
		side.Kind = KindFolder
	}
	return version{Side: side, closed: state.IsClosed()}
}

// contentOf takes from the disk what the store lacks, if that is still the very content.
func contentOf(
	ctx context.Context, store *checkpoint.Store, path string, state checkpoint.State, which string,
) (text, lost string) {
	if state.Kind != checkpoint.File && state.Kind != checkpoint.Link {
		return "", ""
	}
	err := checkpoint.ErrGone
	if state.IsRead() {
		var content []byte
		content, err = store.Content(ctx, state.Content)
		if err == nil {
			return string(content), ""
		}
		content = onDisk(path, checkpoint.MaxFileBytes)
		if sha256.Sum256(content) == state.Content {
			return string(content), ""
		}
	}
	switch {
	case state.Gap != 0:
		return "", fmt.Sprintf("its %s content was not kept: %s", which, state.Gap)
	case errors.Is(err, checkpoint.ErrGone):
		return "", fmt.Sprintf("its %s content is not kept: it has been pruned, or is changing now", which)
	}
	return "", fmt.Sprintf("its %s content cannot be read: %v", which, err)
}
