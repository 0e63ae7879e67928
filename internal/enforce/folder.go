package enforce

import (
	"context"
	"fmt"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

const (
	// How long a large folder holds up a run's start, and then its first call.
	surveyWait   = 2 * time.Second
	snapshotWait = 2 * time.Second
)

func (r *run) gitUser() checkout.User { return checkout.UserOf(r.state.UserHome, r.state.Env) }

// inBackground does one piece of work after another, so that none overwrites a later result. The work has no lock,
// and the function that it gives has the run's.
func (r *run) inBackground(work func() (finish func(last bool))) {
	earlier, done := r.job, make(chan struct{})
	r.job = done
	r.tasks.Go(func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		finish := work()
		r.mu.Lock()
		defer r.mu.Unlock()
		last := r.job == done
		if last {
			r.job = nil
		}
		finish(last)
	})
}

// takeSnapshot works while the model thinks about its first step. It first ends the survey, if some of that is left.
func (r *run) takeSnapshot(ctx context.Context, restOfSurvey func() []checkout.Trigger) {
	done, file := make(chan struct{}), r.RunFile
	r.snapshot = done
	r.inBackground(func() func(bool) {
		defer close(done)
		var older []checkout.Trigger
		if restOfSurvey != nil {
			older = restOfSurvey()
		}
		r.warn(runs.RecordStart(ctx, r.state, file), "the folder of run %s could not be recorded", file.Run.RunID)
		return func(bool) {
			if len(older) > 0 {
				r.Before = append(r.Before, older...)
				r.save()
			}
		}
	})
}

func (r *run) compare(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	r.inBackground(func() func(bool) {
		r.mu.Lock()
		file := r.RunFile
		r.mu.Unlock()
		file.Run.Uncertain = nil
		runs.Compare(ctx, r.state, &file)
		r.noteOtherWriters(&file.Run)
		record.PruneRuns(r.state, record.KeptRuns, func(old record.RunFile) bool {
			return len(runs.Standing(ctx, old)) > 0
		})
		return func(last bool) {
			r.Run.Changed, r.Run.Findings = file.Run.Changed, file.Run.Findings
			r.Before, r.Repositories = file.Before, file.Repositories
			for _, why := range file.Run.Uncertain {
				runs.Doubt(&r.Run, why)
			}
			r.Uncompared, r.Untold = r.Uncompared && !last, len(r.unreported()) > 0
			r.save()
			if last {
				r.reportPlanted(ctx)
			}
		}
	})
}

// noteOtherWriters needs no run's lock. It looks at the runs that this process still knows of.
func (r *run) noteOtherWriters(own *record.Run) {
	for _, other := range append(r.allRuns(), r.turns.Values()...) {
		other.mu.Lock()
		theirs, shared := other.Run, other == r && other.shared
		other.mu.Unlock()
		endedBefore := !theirs.EndedAt.IsZero() && !theirs.EndedAt.After(own.StartedAt)
		atOnce := theirs.Calls.Allowed > 0 && !endedBefore && theirs.StartedAt.Before(own.EndedAt)
		if other != r && atOnce && hostpath.Overlap(own.Workspace, theirs.Workspace) {
			runs.Doubt(own, fmt.Sprintf("a run of %s had the same folder meanwhile", ownerOf(theirs)))
		} else if shared {
			runs.Doubt(own, "another container could write the folder meanwhile")
		}
	}
}

func ownerOf(run record.Run) string {
	if run.CardID == "" {
		return "session " + run.SessionKey
	}
	return "card " + run.CardID
}
