package restore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// job is one undo of one run.
type job struct {
	book    *runs.Book
	store   *checkpoint.Store // nil if the plan is only shown
	request Request

	run   record.RunFile
	edits []checkpoint.Edit
	// halted is an interrupted undo: the run itself, or an earlier attempt at this job.
	halted  *halted
	refusal *Refusal
	root    *node
	own     *journal
}

func (j *job) resumes() bool { return j.halted != nil && j.halted.file.Name() != j.run.Name() }

func (j *job) survey(ctx context.Context) (err error) {
	j.root = grow(nil, nil)
	j.run, err = j.book.Find(j.request.Run)
	if err != nil {
		return err
	}
	j.refusal = j.refusalOfRun()
	if j.refusal != nil {
		return nil
	}
	j.edits, err = j.book.Edits(ctx, j.run)
	if err != nil {
		return err
	}
	j.halted, err = findHalted(ctx, j.book, j.run)
	if err != nil {
		return err
	}
	var begun []checkpoint.Edit
	if j.resumes() {
		begun = j.halted.done
	} else if j.halted != nil {
		j.edits = j.halted.done
	}
	if err := j.rehearse(ctx, begun); err != nil {
		return err
	}
	j.refusal, err = j.findWriter(ctx)
	return err
}

// rehearse works out what can be restored, and keeps what that would displace.
func (j *job) rehearse(ctx context.Context, begun []checkpoint.Edit) error {
	j.root = grow(j.edits, begun)
	judge := judge{store: j.book.Store, began: j.run.Run.StartedAt, uncertain: j.request.Uncertain}
	if err := judge.tree(ctx, j.root); err != nil {
		return err
	}
	hands := rehearsal{store: j.book.Store}
	if j.halted != nil {
		hands.draft = draftName(j.halted.file)
	}
	if j.store == nil {
		return walk{hands}.tree(ctx, j.root)
	}
	hands.keeper = j.store.NewBatch(ctx)
	return errors.Join(walk{hands}.tree(ctx, j.root), hands.keeper.Flush())
}

// changes is true after a walk that has left the path other than it was found.
func (n *node) changes() bool { return !n.now.Same(n.found) || n.source != nil || n.dest != nil }

func (j *job) hasChanges() bool {
	for n := range j.root.all() {
		if n.changes() {
			return true
		}
	}
	return false
}

// carryOut has the outcome told before it finishes the undo's run, which takes as much memory again as the tree.
func (j *job) carryOut(ctx context.Context, tell func(context.Context, *job) error) (err error) {
	if j.halted != nil {
		j.own, err = j.halted.takeOver(ctx, j.book.State, j.store)
		if err != nil {
			return err
		}
		defer j.own.release()
	}
	if j.halted != nil && !j.resumes() {
		err := j.own.finish(ctx)
		j.own = nil
		if err != nil {
			return err
		}
		if !j.hasChanges() {
			return tell(ctx, j)
		}
	}
	if j.own == nil {
		j.own, err = beginJournal(j.book.State, j.store, j.run.Run, j.request.Caller)
		if err != nil {
			return err
		}
		defer j.own.release()
	}
	err = j.restore(ctx)
	if err == nil {
		err = tell(ctx, j)
	}
	if err == nil {
		j.root, j.edits = nil, nil
		err = j.own.finish(ctx)
	}
	if err != nil {
		again := j.book.State.Shell().Remit("runs undo", j.run.Run.ID, "--yes")
		return fmt.Errorf("the undo stopped part way: %w\nNothing is lost. To finish it, run %s", err, again)
	}
	return nil
}

// restore goes round again if it has given a folder the mode that lets this user look into it.
func (j *job) restore(ctx context.Context) error {
	hands := performance{store: j.store, draft: draftName(j.own.file)}
	for {
		intended, err := j.own.intend(ctx, j.root, len(j.edits))
		if err != nil {
			return err
		}
		if err := (walk{hands}).tree(ctx, j.root); err != nil {
			return err
		}
		if err := j.own.correct(ctx, intended); err != nil {
			return err
		}
		if !j.hasUncovered() {
			return nil
		}
		begun, err := j.store.Edits(ctx, j.own.file.Name())
		if err != nil {
			return err
		}
		if err := j.rehearse(ctx, begun); err != nil {
			return err
		}
	}
}

func (j *job) hasUncovered() bool {
	for n := range j.root.all() {
		if errors.Is(n.hidden, fs.ErrPermission) && n.parent.now.IsFolder() && n.parent.changes() {
			return true
		}
	}
	return false
}
