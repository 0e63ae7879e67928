package restore

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

// Refusal says why nothing may be restored, and what to do.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Run     string `json:"run,omitempty"` // the one that is writing
}

// The values of [Refusal.Code].
const (
	CodeNoCheckpoint = "undo.no_checkpoint"
	CodeWriting      = "undo.writing"
)

const lockWait = time.Minute

// lock keeps every other undo, and every call that could write, from beginning.
func lock(ctx context.Context, state statedir.State) (unlock func(), err error) {
	alone := checkpoint.UndoLock(state)
	if _, err := fileowner.MkdirAll(filepath.Dir(alone.Path())); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	_, err = alone.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another undo is going on; try again when it has ended")
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = alone.Close() }, nil
}

func (j *job) refusalOfRun() *Refusal {
	if !j.run.Followed {
		return &Refusal{
			Code:    CodeNoCheckpoint,
			Message: fmt.Sprintf("run %s has no checkpoint, as an earlier remit recorded it", j.run.Run.ShownID()),
			Fix:     "Take its files from Git or from a backup.",
		}
	}
	for _, file := range j.book.Files {
		if (file.Run.ID == j.run.Run.ID || isUnfinishedUndo(file, j.run)) && j.goesOn(file) {
			return stillGoing(file)
		}
	}
	return nil
}

func (j *job) goesOn(file record.RunFile) bool {
	return file.Unfinished() && record.IsHeld(j.book.State, file)
}

// findWriter looks for a run that could be writing where something is to be restored.
func (j *job) findWriter(ctx context.Context) (*Refusal, error) {
	calls, err := j.book.Store.OpenCalls(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range j.book.Files {
		var areas []checkout.Area
		for _, call := range calls {
			if call.Run == file.Name() && record.IsHeld(j.book.State, file) {
				areas = append(areas, areasOfCall(call)...)
			}
		}
		if j.goesOn(file) {
			edits, err := j.book.Store.Edits(ctx, file.Name())
			if err != nil {
				return nil, err
			}
			areas = append(areas, areasOfRun(file, edits)...)
		}
		if len(areas) > 0 && j.restoresIn(areas) {
			return stillGoing(file), nil
		}
	}
	return nil, nil
}

func areasOfCall(call checkpoint.OpenCall) []checkout.Area {
	areas := slices.Clone(call.Areas)
	for _, file := range call.Files {
		areas = append(areas, checkout.Area{Dir: file.Name})
	}
	return areas
}

func areasOfRun(file record.RunFile, edits []checkpoint.Edit) []checkout.Area {
	areas := slices.Clone(file.Writable)
	for _, dir := range append([]string{file.Run.Workspace}, file.Run.Bounds.Write...) {
		areas = append(areas, checkout.Area{Dir: dir})
	}
	for _, edit := range edits {
		areas = append(areas, checkout.Area{Dir: edit.Path})
	}
	// A command on the host could write anywhere, but would then stop every undo.
	return slices.DeleteFunc(areas, func(area checkout.Area) bool { return area.Dir == "" || area.Dir == "/" })
}

func (j *job) restoresIn(areas []checkout.Area) bool {
	var index hostpath.Index[*checkout.Area]
	for i := range areas {
		index.Add(filepath.ToSlash(areas[i].Dir), &areas[i])
	}
	for n := range j.root.all() {
		path := filepath.ToSlash(n.path)
		covers := func(area *checkout.Area) bool {
			return !slices.ContainsFunc(area.Except, func(except string) bool { return hostpath.Contains(except, n.path) })
		}
		if n.changes() && (len(index.Below(path)) > 0 || slices.ContainsFunc(index.Over(path), covers)) {
			return true
		}
	}
	return false
}

func stillGoing(file record.RunFile) *Refusal {
	run := file.Run
	refusal := &Refusal{Code: CodeWriting, Run: run.ShownID()}
	switch {
	case run.Trigger == record.TriggerUndo:
		refusal.Message = fmt.Sprintf("the undo %s is writing there", run.ShownID())
		refusal.Fix = "Try again when it has ended."
	case run.EndedAt.IsZero():
		refusal.Message = fmt.Sprintf("run %s of agent %s is writing there", run.ShownID(), run.Agent)
		refusal.Fix = "Wait for its end or stop it, and try again."
	default:
		refusal.Message = fmt.Sprintf("run %s of agent %s has left a process that may be writing there",
			run.ShownID(), run.Agent)
		refusal.Fix = "End that process, and try again."
	}
	return refusal
}
