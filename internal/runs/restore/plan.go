// Package restore puts back the files that a run changed. Start with [Prepare].
//
// The order of its writes follows from three rules. What it displaces is stored first. Its own run, with every edit
// that it means to make, is on disk before it touches a folder. That run is finished only once the folders are on disk
// too, so the edits of an unfinished one are intentions, which the next undo checks against what it finds.
package restore

import (
	"context"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
)

// Request names the run to undo.
type Request struct {
	Run string // either of its ids, or the start of one
	// Caller names who asks, for the record.
	Caller string
	// Uncertain also restores what another run, or anyone, could have changed.
	Uncertain bool
	// Patience is how long [Prepare] waits for a run that is writing there, which may be just about to end.
	Patience time.Duration
}

// Plan says what an undo would do, and after [Plan.Apply] what it did. It has no content, and no hash of one.
type Plan struct {
	ID        string    `json:"id"`
	RunID     string    `json:"runId"`
	Agent     string    `json:"agent"`
	StartedAt time.Time `json:"startedAt"`
	Workspace string    `json:"workspace"`
	Applied   bool      `json:"applied"`
	// Refusal is set if nothing may be restored.
	Refusal  *Refusal `json:"refusal,omitempty"`
	Restored []Step   `json:"restored"`
	Already  int      `json:"already"` // the paths that are as they were before the run
	Left     []Left   `json:"left"`
	// History has the commands that would take back what the run did to Git's references.
	History []string `json:"history"`
	// Uncertain says why the run may have changed more than is recorded.
	Uncertain []string `json:"uncertain"`
	// UndoRunID names the undo's own run, once there is one. Resumed is true if that had been interrupted.
	UndoRunID string `json:"undoRunId,omitempty"`
	Resumed   bool   `json:"resumed"`

	state   statedir.State
	request Request
	pending bool
}

// Step is one path that is put back.
type Step struct {
	Path   string `json:"path"` // spelt as in the run's record
	Action Action `json:"action"`
	From   string `json:"from,omitempty"` // where it is moved from
}

// Action says how a path is put back.
type Action string

// The actions.
const (
	Recreate Action = "recreate"
	Revert   Action = "revert"
	Remove   Action = "remove"
	Move     Action = "move"
	SetMode  Action = "chmod"
)

// Left is a path that is not as it was before the run.
type Left struct {
	Path    string `json:"path"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Runs names the later run that changed it, or the others that could have.
	Runs []string `json:"runs,omitempty"`
}

// Prepare changes nothing.
func Prepare(ctx context.Context, state statedir.State, request Request) (*Plan, error) {
	plan := &Plan{state: state, request: request}
	for deadline := time.Now().Add(request.Patience); ; time.Sleep(request.Patience / 20) {
		job, err := plan.survey(ctx, nil)
		if err != nil {
			return nil, err
		}
		job.book.Close()
		plan.request.Run = plan.ID
		if plan.Refusal == nil || plan.Refusal.Code != CodeWriting || !time.Now().Before(deadline) {
			return plan, nil
		}
	}
}

// Pending reports whether [Plan.Apply] has anything to do.
func (p *Plan) Pending() bool { return p.pending && p.Refusal == nil && !p.Applied }

// Complete reports whether every file is as it was before the run.
func (p *Plan) Complete() bool { return p.Refusal == nil && len(p.Left) == 0 && !p.Pending() }

// Apply plans again, now that no call can begin to write, and carries that out. If it fails or is killed, the next
// undo of the same run finishes the job.
func (p *Plan) Apply(ctx context.Context) error {
	unlock, err := lock(ctx, p.state)
	if err != nil {
		return err
	}
	defer unlock()
	store, err := checkpoint.Open(ctx, p.state)
	if err != nil {
		return err
	}
	defer store.Close()
	if err := runs.CloseAbandoned(ctx, p.state, store); err != nil {
		return err
	}
	job, err := p.survey(ctx, store)
	if err != nil {
		return err
	}
	defer job.book.Close()
	if !p.Pending() {
		return nil
	}
	p.Applied, p.Restored, p.Left = true, nil, nil
	err = job.carryOut(ctx, p.describe)
	p.Applied = err == nil
	return err
}

// survey fills the plan in. With a store to write to, it also keeps what would be displaced.
// The caller closes the job's book.
func (p *Plan) survey(ctx context.Context, store *checkpoint.Store) (*job, error) {
	book, err := runs.OpenBook(ctx, p.state)
	if err != nil {
		return nil, err
	}
	job := &job{book: book, store: store, request: p.request}
	err = job.survey(ctx)
	if err == nil {
		err = p.describe(ctx, job)
	}
	if err != nil {
		book.Close()
		return nil, err
	}
	return job, nil
}
