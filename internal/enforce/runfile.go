package enforce

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// retryEvery is how often a save or a comment that has failed is tried again.
const retryEvery = 2 * time.Second

func (r *run) save() {
	err := record.SaveRun(r.state, r.RunFile)
	if err == nil {
		r.covered = r.Unfinished()
	} else if !r.unsaved {
		r.warn(err, "run %s could not be recorded", r.Run.RunID)
	}
	r.unsaved, r.stale = err != nil, false
}

// saveSoon leaves that to the next check, which may find several calls to save for.
func (r *run) saveSoon() { r.stale = true }

// saveDoubt stores a new doubt at once, if the run has a record.
func (r *run) saveDoubt(why string) {
	if r.Followed && !slices.Contains(r.Run.Uncertain, why) {
		runs.Doubt(&r.Run, why)
		r.save()
	}
}

// needRecord fails if a kill would leave no trace of what the run plants now.
func (r *run) needRecord() error {
	if r.covered || r.Run.Workspace == "" {
		return nil
	}
	r.save()
	if r.unsaved {
		return fmt.Errorf("the run cannot be recorded in %s; make room there", record.RunsDir(r.state))
	}
	return nil
}

func (r *run) hold() {
	var err error
	r.lock, err = record.Hold(r.state, r.RunFile)
	r.warn(err, "run %s could not be locked", r.Run.RunID)
}

// openRecord saves a run that has just been judged, with the hooks that it finds. One that is refused is over at once.
func (r *run) openRecord(ctx context.Context, refused bool) {
	record.PlaceLast(r.state, &r.RunFile)
	if refused {
		r.Run.EndedAt, r.settled = r.Run.StartedAt, true
		r.save()
		return
	}
	r.hold()
	if r.Run.Workspace != "" {
		r.finishSurvey(runs.Survey(ctx, &r.RunFile, r.gitUser(), surveyWait))
	}
	r.save()
	record.KeepReserve(r.state)
}

// reopenRecord is for a run that goes on after its end, because the Gateway tries another model.
func (r *run) reopenRecord() {
	if r.Run.EndedAt.IsZero() {
		return
	}
	if r.lock == nil {
		r.hold()
	}
	r.Run.EndedAt, r.Uncompared = time.Time{}, false
	r.save()
}

// end records the end at once, and that its changes have yet to be summed up.
func (r *run) end(ctx context.Context) {
	r.endCalls(func(*writingCall) bool { return true })
	if !r.begun() || !r.Run.EndedAt.IsZero() {
		return
	}
	if r.key.turn && !r.Followed {
		r.Run.EndedAt = time.Now()
		return
	}
	r.ended = time.Now()
	r.Run.EndedAt, r.Uncompared = r.ended.UTC().Truncate(time.Millisecond), true
	if r.Run.EndedAt.Before(r.Run.StartedAt) {
		r.Run.EndedAt = r.Run.StartedAt // the clock has been set back
	}
	r.save()
	r.sumUp(ctx)
}

// retryRecords does again what has failed.
func (e *Enforcer) retryRecords(ctx context.Context) {
	e.mu.Lock()
	strays := e.strays
	e.strays = nil
	e.mu.Unlock()
	e.closeStrays(ctx, strays)
	for _, r := range e.allRuns() {
		r.catchUp(ctx)
	}
}

func (r *run) catchUp(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved {
		r.save()
	}
	if r.job == nil {
		r.reportPlanted(ctx)
	}
}

// handOver leaves the run to the next process.
func (r *run) handOver() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved || r.stale {
		r.save()
	}
	r.release()
}

func (r *run) release() {
	if r.lock != nil {
		_ = r.lock.Close() // it goes with the process in any case
	}
}

func (r *run) forgettable() bool {
	done := !r.Unfinished() && !r.unsaved && !r.Untold && r.job == nil && len(r.writing) == 0 &&
		time.Since(r.ended) > keptAfterEnd
	idle := r.key.turn && r.key.id == "" || time.Since(r.active) > keptAfterEnd // or polling would keep one record open
	return idle && (!r.begun() || done)
}

func (r *run) forget() {
	r.release()
	record.Forget(r.state, r.RunFile)
	if r.key.turn {
		r.turns.Remove(r.key)
	}
}
