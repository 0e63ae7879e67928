package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/store/record"
)

// ChangedInside is said of a tree with no checkpoint whose name or mode can be put back, but not its files.
const ChangedInside = "the run also changed something in it, and its files were not kept"

// findTouched goes by the files' own times, as such a tree has no checkpoint. One that was renamed is noted under its
// old name too, if more than that has changed.
func findTouched(ctx context.Context, file *record.RunFile, leftOut []string, edits []checkpoint.Edit) {
	if len(file.Spans) == 0 {
		return
	}
	file.Touched = slices.Clone(file.Touched)
	note := func(tree string, touched, sure bool) {
		if touched {
			file.Touched = append(file.Touched, tree)
		} else if !sure {
			Doubt(&file.Run, fmt.Sprintf("%s is too large to be searched for changes", file.Run.Short(tree)))
		}
	}
	edited := editedTrees(edits)
	for _, tree := range leftOut {
		if slices.Contains(file.Touched, tree) {
			continue
		}
		search := folder.TouchedIn
		if edit, has := edited[tree]; has && edit.After.Stamp.Inode == edit.Before.Stamp.Inode {
			search = folder.TouchedBelow // its own mode is on record
		}
		touched, sure := search(ctx, tree, file.Spans.Cover)
		note(tree, touched, sure)
	}
	if len(edited) == 0 {
		return
	}
	moved := findRenames(edits)
	for _, edit := range edits {
		tree, now := edit.Path, moved.to[edit.Path]
		if edit.Before.Kind != checkpoint.LeftOut || now == "" || slices.Contains(file.Touched, tree) {
			continue
		}
		during := file.Spans.Cover
		if !slices.Contains(leftOut, now) {
			// Its files count as added there, which also hides what a file tool has done to them.
			during = record.Span{From: file.Spans[0].From}.Covers
		}
		touched, sure := folder.TouchedBelow(ctx, now, during)
		note(tree, touched, sure)
	}
}

// editedTrees has the edits of the trees that were left out until then, by their path.
func editedTrees(edits []checkpoint.Edit) map[string]checkpoint.Edit {
	edited := map[string]checkpoint.Edit{}
	for _, edit := range edits {
		if edit.Before.Kind == checkpoint.LeftOut {
			edited[edit.Path] = edit
		}
	}
	return edited
}

// addTouched lists as lost each tree in which something has changed.
func addTouched(file *record.RunFile, edits []checkpoint.Edit) {
	run, edited := &file.Run, editedTrees(edits)
	for _, tree := range file.Touched {
		name := run.Short(tree)
		at := slices.IndexFunc(run.Changed, func(change record.Change) bool { return change.Path == name })
		if at < 0 {
			run.Changed = append(run.Changed, record.Change{
				Path: name, Change: "changed", By: checkpoint.ByCommand, CannotUndo: checkpoint.Ignored.String(),
			})
		} else if _, has := edited[tree]; has && run.Changed[at].CannotUndo == "" {
			run.Changed[at].CannotUndo = ChangedInside
		}
	}
}
