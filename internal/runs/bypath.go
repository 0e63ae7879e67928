package runs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/store/record"
)

// Unwatched is a run that could have changed a path with no record of that.
type Unwatched struct {
	Mention
	Why string `json:"why"`
}

// pathQuestion asks who changed a file, or anything in a folder.
type pathQuestion struct {
	book   *Book
	places []string
	edited map[string]bool // the runs that the store has an edit of there
}

func askAbout(ctx context.Context, book *Book, path string) (*pathQuestion, error) {
	q := &pathQuestion{book, Places(book.State, book.State.WorkDir, path), map[string]bool{}}
	for _, place := range q.places {
		names, err := book.Store.RunsAt(ctx, filepath.FromSlash(place))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			q.edited[name] = true
		}
	}
	return q, nil
}

// putFirst moves the run's changes at the path to the front, and adds those that its record does not list.
func (q *pathQuestion) putFirst(ctx context.Context, file record.RunFile, run *Listed) error {
	found, err := q.editedThere(ctx, file)
	if err != nil {
		return err
	}
	unlisted := map[string]bool{}
	for _, change := range found {
		unlisted[AsRecorded(change.Path)] = true
	}
	var first, rest []record.Change
	for _, change := range run.Changed {
		name := AsRecorded(change.Path)
		if unlisted[name] || Within(q.places, run.Whole(change.Path)) {
			first = append(first, change)
		} else {
			rest = append(rest, change)
		}
		delete(unlisted, name)
	}
	for _, change := range found {
		if unlisted[AsRecorded(change.Path)] && run.Unlisted > 0 {
			first = append(first, change)
			run.Unlisted--
		}
	}
	run.Changed, run.Matched = slices.Concat(first, rest), len(first)
	return nil
}

// editedThere reads a run's edits only where its record cannot answer: the list is cut short, cannot spell the path,
// or has a folder above it, which may be one that stands for all in it.
func (q *pathQuestion) editedThere(ctx context.Context, file record.RunFile) ([]record.Change, error) {
	run := file.Run
	cutShort := run.Unlisted > 0 && (q.edited[file.Name()] || file.Unfinished())
	above := slices.ContainsFunc(run.Changed, func(change record.Change) bool {
		whole := run.Whole(change.Path)
		return holds(whole, q.places) && !Within(q.places, whole)
	})
	misspelt := q.edited[file.Name()] && !utf8.ValidString(q.places[0])
	if !file.Followed || !cutShort && !above && !misspelt {
		return nil, nil
	}
	edits, err := q.book.Edits(ctx, file)
	moved := findRenames(edits)
	there := slices.DeleteFunc(edits, func(edit checkpoint.Edit) bool { return !q.isThere(edit) })
	return changesOf(run, there, moved), err
}

// isThere is also true of an edit that made or removed a tree around the path, if that is not looked into.
func (q *pathQuestion) isThere(edit checkpoint.Edit) bool {
	wholeTree := edit.Before.IsFolder() != edit.After.IsFolder() && (edit.Before.IsClosed() || edit.After.IsClosed())
	return Within(q.places, edit.Path) || wholeTree && holds(edit.Path, q.places)
}

// WroteAnywhere is the doubt of a run whose commands nothing held to its folders.
const WroteAnywhere = "it could write anywhere on the host, and only its own folders were watched"

// whyUnseen says how a run could have changed the path with no record of that. It is empty if it could not.
func (q *pathQuestion) whyUnseen(ctx context.Context, file record.RunFile) string {
	run := file.Run
	watched := slices.Concat(run.Bounds.Write, []string{run.Workspace})
	for _, area := range file.Writable {
		watched = append(watched, area.Dir)
	}
	watched = slices.DeleteFunc(watched, func(folder string) bool { return folder == "/" || folder == "" })
	isAbove := func(folder string) bool { return holds(folder, q.places) }
	isBelow := func(folder string) bool { return Within(q.places, folder) }
	// File tools are followed wherever they write. An earlier version compared only the workspace.
	unbounded := writesAnywhere(run) && len(file.Spans) > 0 ||
		!file.Followed && run.Calls.Beyond > 0 && len(file.Writable) == 0
	switch tree := slices.IndexFunc(file.Touched, isAbove); {
	case tree >= 0:
		return "it changed something in " + run.Short(file.Touched[tree]) + ", whose files are not followed"
	case unbounded && !slices.ContainsFunc(watched, isAbove):
		return WroteAnywhere
	case file.Followed && len(run.Bounds.Write) == 0:
		return ""
	case slices.ContainsFunc(watched, isAbove) || slices.ContainsFunc(watched, isBelow):
		return strings.Join(q.gapsOf(ctx, file), "; ")
	}
	return ""
}

// gapsOf gives the doubts by which a run's list may lack something in its own folders. Those that come from its edits
// say only that it may have too much.
func (q *pathQuestion) gapsOf(ctx context.Context, file record.RunFile) []string {
	gaps := slices.DeleteFunc(slices.Clone(file.Run.Uncertain), func(why string) bool { return why == WroteAnywhere })
	if len(gaps) == 0 {
		return nil
	}
	var told record.Run
	edits, _ := q.book.Edits(ctx, file) // without them, every doubt counts
	SetChanges(&told, edits)
	return slices.DeleteFunc(gaps, func(why string) bool { return slices.Contains(told.Uncertain, why) })
}
