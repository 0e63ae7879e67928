package restore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// describe fills the plan in from a job's last walk, and has the undo's own run say how much that leaves.
func (p *Plan) describe(ctx context.Context, j *job) error {
	run := j.run.Run
	p.ID, p.RunID, p.Agent, p.StartedAt, p.Workspace = run.ID, run.ShownID(), run.Agent, run.StartedAt, run.Workspace
	p.Refusal, p.pending, p.Resumed = j.refusal, j.halted != nil || j.hasChanges(), j.resumes()
	p.Restored, p.Already, p.Left, p.History, p.Uncertain = []Step{}, 0, []Left{}, []string{}, []string{}
	if j.own != nil {
		p.UndoRunID = j.own.file.Run.RunID
	} else if p.Resumed {
		p.UndoRunID = j.halted.file.Run.RunID
	}
	if j.refusal != nil {
		return nil
	}
	later, err := j.laterRuns(ctx)
	if err != nil {
		return err
	}
	p.Restored = slices.Grow(p.Restored, len(j.edits))
	for n := range j.root.all() {
		step, taken := n.step(run, p.Applied)
		partly := n.edit != nil && n.problem == nil && n.edit.Before.Kind == checkpoint.LeftOut &&
			slices.Contains(j.run.Touched, n.path)
		if partly {
			p.Left = append(p.Left, Left{Path: run.Short(n.path), Reason: NotKept, Message: runs.ChangedInside})
		}
		switch {
		case taken:
			p.Restored = append(p.Restored, step)
		case n.edit != nil && n.problem == nil && n.dest == nil && !partly:
			p.Already++
		}
		if n.problem != nil && n.edit != nil {
			p.Left = append(p.Left, n.left(run, later[n.path]))
		}
	}
	if run.Trigger != record.TriggerUndo {
		present := j.book.Present(ctx, j.run)
		run = present.Run
		p.History = append(p.History, runs.HistoryUndo(ctx, run)...)
		p.Uncertain = append(p.Uncertain, run.Uncertain...)
		p.addPlanted(ctx, present, j.edits)
	}
	p.addUnrecorded(run, j.edits)
	if j.own != nil {
		j.own.file.Run.Left = len(p.Left)
	}
	return ctx.Err()
}

// step says what happens to a path, and with whole also what the same undo did to it before.
func (n *node) step(run record.Run, whole bool) (step Step, taken bool) {
	from := n.found
	if whole {
		from = n.was()
	}
	step.Path = run.Short(n.path)
	if n.dest != nil {
		from = checkpoint.State{}
	}
	switch {
	case n.source != nil:
		step.Action, step.From = Move, run.Short(n.source.path)
	case n.now.Same(from):
		return Step{}, false
	case n.now.Kind == checkpoint.Absent:
		step.Action = Remove
	case from.Kind == checkpoint.Absent:
		step.Action = Recreate
	case withMode(from, n.now).Same(n.now), from.SameFile(n.now):
		step.Action = SetMode
	default:
		step.Action = Revert
	}
	return step, true
}

func (n *node) left(run record.Run, later string) Left {
	why := explain(n.problem)
	left := Left{Path: run.Short(n.path), Reason: why.reason, Message: why.message}
	switch {
	case errors.Is(why, errShared):
		left.Runs = n.edit.Also
	case later != "":
		left.Runs = []string{later}
	}
	return left
}

// addPlanted lists what the run left for the host to run where no checkpoint looks, as in .git.
func (p *Plan) addPlanted(ctx context.Context, file record.RunFile, edits []checkpoint.Edit) {
	for _, found := range runs.Standing(ctx, file) {
		whole := filepath.FromSlash(found.In(file.Run))
		edited := slices.ContainsFunc(edits, func(edit checkpoint.Edit) bool { return edit.Path == whole })
		if found.Suppressed == "" && !edited {
			message := "the host would run " + found.What + "; read it, and remove it by hand"
			p.Left = append(p.Left, Left{Path: file.Run.Short(whole), Reason: Planted, Message: message})
		}
	}
}

// addUnrecorded lists the changes in the run's record of which the store has no edit, or none any more.
func (p *Plan) addUnrecorded(run record.Run, edits []checkpoint.Edit) {
	missing := map[string]bool{}
	for _, change := range run.Changed {
		missing[run.Whole(change.Path)] = change.By != record.ByCommit
	}
	for _, edit := range edits {
		delete(missing, runs.AsRecorded(filepath.ToSlash(edit.Path)))
		delete(missing, filepath.ToSlash(edit.Path))
	}
	for _, change := range run.Changed {
		if !missing[run.Whole(change.Path)] {
			continue
		}
		left := Left{Path: change.Path, Reason: Pruned, Message: "its checkpoint is no longer kept"}
		if change.CannotUndo != "" {
			left.Reason, left.Message = NotKept, oldNotKept+change.CannotUndo
		}
		p.Left = append(p.Left, left)
	}
}
