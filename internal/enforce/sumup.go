package enforce

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

// surveyWait is how long the search for hooks in a large folder holds up a run's start.
const surveyWait = 2 * time.Second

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

// finishSurvey works while the model thinks about its first step, if some of the survey is left.
func (r *run) finishSurvey(rest func() []checkout.Trigger) {
	if rest == nil {
		return
	}
	r.inBackground(func() func(bool) {
		older := rest()
		return func(bool) {
			r.Before = append(r.Before, older...)
			r.save()
		}
	})
}

// surveyTurn notes the hooks and settings that a turn's command finds, so that they are not taken for its own.
func (r *run) surveyTurn(window *ledger.Window) {
	known := len(r.Before)
	runs.SurveyKnown(&r.RunFile, r.gitUser(), window.Repositories())
	if len(r.Before) > known {
		r.save()
	}
}

// sumUp writes into the record what the run has changed. It is done again when a background process has ended.
func (r *run) sumUp(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	calls := slices.Collect(maps.Keys(r.writing))
	r.inBackground(func() func(bool) {
		for _, writes := range calls {
			<-writes.settled
		}
		r.mu.Lock()
		file := r.RunFile
		file.Spans, file.Run.Uncertain = slices.Clone(file.Spans), nil
		lingers := len(r.writing) > 0
		r.mu.Unlock()
		if file.Followed {
			r.checkpoints.sumUp(ctx, r.state, &file)
		} else {
			runs.CompareOld(ctx, r.state, &file)
		}
		return func(last bool) {
			r.takeSum(file)
			r.Uncompared = r.Uncompared && (!last || lingers)
			r.Untold = r.hasCard() && len(r.unreported()) > 0
			if last && !r.hasCard() && !r.Unfinished() && r.Run.IsEmpty() {
				r.dropTurnRecord()
				return
			}
			r.save()
			if last {
				r.reportPlanted(ctx)
				r.tasks.Go(r.prune)
			}
		}
	})
}

func (r *run) takeSum(file record.RunFile) {
	sum := file.Run
	r.Run.Changed, r.Run.Unlisted, r.Run.Findings = sum.Changed, sum.Unlisted, sum.Findings
	r.Run.Commits, r.Run.Branches = sum.Commits, sum.Branches
	r.Before, r.Repositories, r.Touched = file.Before, file.Repositories, file.Touched
	for _, why := range sum.Uncertain {
		runs.Doubt(&r.Run, why)
	}
}

// prune holds the record and the checkpoints to their limits.
func (e *Enforcer) prune() {
	state := e.State()
	record.PruneRuns(state, record.KeptRuns, func(old record.RunFile) bool {
		return len(runs.Standing(context.WithoutCancel(e.working), old)) > 0
	})
	if err := e.checkpoints.prune(e.working, state); e.working.Err() == nil {
		e.warn(err, "the checkpoints could not be pruned")
	}
}
