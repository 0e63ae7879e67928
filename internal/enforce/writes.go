package enforce

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

// checkpointWait is how long a call may be held up. The Gateway fails a hook that takes much longer.
const checkpointWait = 8 * time.Second

// writingCall is a call that could write, from its verdict until all that it changed is stored. Its
// run's lock guards it.
type writingCall struct {
	run      *run
	window   *ledger.Window
	id       string // empty if its end will not be told by one
	wholeRun bool   // it stands for a runtime that writes with no calls
	began    time.Time

	commands []<-chan struct{} // those of the back end remit, each closed at its end
	trails   []*trail          // those on the host and in a container

	late    bool // its command, which remit starts itself, has yet to wait for the checkpoint
	over    bool
	opened  chan struct{} // closed once it may go ahead
	settled chan struct{} // closed once what it changed before its end is stored
}

// followWrites gives nil for a call that cannot write, and for one that cannot be followed.
func (r *run) followWrites(ctx context.Context, call Call, judged judgement) *writingCall {
	reach, writes := r.reachOf(ctx, judged)
	if !writes {
		return nil
	}
	firstOfTurn := r.key.turn && !r.Followed
	if firstOfTurn {
		r.openTurnRecord()
	}
	r.reopenRecord()
	widened := r.noteReach(reach)
	followed := r.newCall(ctx, call.ID, judged, reach)
	if len(reach.Files) == 0 {
		widened = widened || len(r.Spans) == 0
		r.beginSpan(time.Now())
	}
	// A card's is saved at each call. A turn's need not be, since the store has its open call.
	if r.key.turn && (firstOfTurn || widened || followed == nil) {
		r.save()
	}
	return followed
}

func (r *run) newCall(ctx context.Context, id string, judged judgement, reach ledger.Call) *writingCall {
	book, err := r.checkpoints.ledgerOf(ctx, r.state)
	if err != nil {
		r.doubtFor(err)
		return nil
	}
	if r.Followed {
		reach.Run, reach.Shown = r.Name(), shownID(r.RunFile)
	} else {
		reach.Shown = "session " + r.Run.SessionKey
	}
	writes := r.addCall(id, book.NewWindow(reach))
	writes.trails = r.trailsOf(judged, reach)
	return writes
}

func (r *run) addCall(id string, window *ledger.Window) *writingCall {
	writes := &writingCall{
		run: r, window: window, id: id, began: time.Now(), opened: make(chan struct{}), settled: make(chan struct{}),
	}
	r.writing[writes] = true
	if window.Run != "" {
		r.recordedCalls.Add(1)
	}
	return writes
}

func shownID(file record.RunFile) string { return cmp.Or(file.Run.RunID, file.ID()) }

// open makes the checkpoint, and needs no lock. Whatever goes wrong, the call goes ahead and its run says so.
func (w *writingCall) open(patience time.Duration) {
	r := w.run
	if w.window.Run != "" {
		began := time.Now()
		r.checkpoints.awaitUndo(r.state, patience/2)
		patience -= time.Since(began)
	}
	err := w.window.Open(r.checkpoints.ctx, patience, r.tasks.Go)
	close(w.opened)
	r.mu.Lock()
	defer r.mu.Unlock()
	w.late = w.window.EndsWithUs && errors.Is(err, ledger.ErrLate)
	if !w.late {
		w.goAhead(err)
	}
	if r.key.id == "" {
		before := w.stamps()
		r.tasks.Go(func() { w.endOutsideTurn(before) })
	}
}

// goAhead takes the outcome of the checkpoint.
func (w *writingCall) goAhead(err error) {
	r := w.run
	r.doubtFor(err)
	// A card's folder is searched at its start.
	if r.key.turn && w.window.Run != "" && w.window.By() != checkpoint.ByTool && err == nil {
		r.surveyTurn(w.window)
	}
}

func (r *run) doubtFor(err error) {
	switch {
	case err == nil || !r.Followed:
	case errors.Is(err, ledger.ErrLate):
		runs.Doubt(&r.Run, "a call began before its checkpoint was ready, so some changes may be missing")
	default:
		r.warn(err, "the changes of run %s could not be followed", shownID(r.RunFile))
		runs.Doubt(&r.Run, "a checkpoint failed, so some changes may be missing; the Gateway's log has the cause")
	}
}

func (w *writingCall) isUntold() bool { return w.id == "" && !w.wholeRun && w.run.key.id != "" }

func (r *run) anyCall(meets func(*writingCall) bool) bool {
	for writes := range r.writing {
		if meets(writes) {
			return true
		}
	}
	return false
}

func (r *run) endCalls(meets func(*writingCall) bool) {
	for writes := range r.writing {
		if meets(writes) {
			writes.end(Call{})
		}
	}
}

// end closes the call's window at this moment, and leaves the rest to the background.
func (w *writingCall) end(ended Call) {
	if w.over {
		return
	}
	w.over = true
	var left *ledger.Window
	find := w.findRemains(ended)
	if find == nil {
		w.window.End(ended.Failed)
	} else {
		left = w.window.EndOrGoOn()
	}
	until := time.Now()
	w.run.tasks.Go(func() { w.settle(left, find, until) })
}

// settle needs no lock. It lasts as long as the processes that the call has left.
func (w *writingCall) settle(left *ledger.Window, find remains, until time.Time) {
	r, ctx := w.run, w.run.checkpoints.ctx
	var gone <-chan struct{}
	decided := make(chan error, 1)
	go func() { // the look at the call's folders must not wait for this
		if left == nil {
			decided <- nil
			return
		}
		gone = find(r.working)
		decided <- left.Decide(ctx, gone != nil)
	}()
	<-w.opened
	err := errors.Join(w.window.Settle(ctx), <-decided)
	if gone == nil {
		w.finish(err, until)
		close(w.settled)
		return
	}
	r.mu.Lock()
	r.doubtFor(err)
	if w.window.Run != "" {
		r.save()
	}
	r.mu.Unlock()
	close(w.settled)
	<-gone
	if r.working.Err() != nil {
		return // the next process finds the call open
	}
	left.End(false)
	until = time.Now()
	w.finish(left.Settle(ctx), until)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Uncompared {
		r.sumUp(ctx)
	}
}

func (w *writingCall) finish(err error, until time.Time) {
	r := w.run
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.writing, w)
	if w.window.Run == "" {
		return
	}
	r.recordedCalls.Add(-1)
	r.doubtFor(err)
	if !r.anyCall(func(other *writingCall) bool { return other.window.By() != checkpoint.ByTool }) {
		r.endSpan(until)
	}
	r.saveSoon()
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func allClosed(ctx context.Context, channels []<-chan struct{}) <-chan struct{} {
	all := make(chan struct{})
	go func() {
		defer close(all)
		for _, channel := range channels {
			select {
			case <-channel:
			case <-ctx.Done():
			}
		}
	}()
	return all
}
