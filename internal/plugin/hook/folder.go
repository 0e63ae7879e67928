package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

const (
	// How long a large folder holds up a run's start, and then its first call.
	surveyWait   = 2 * time.Second
	snapshotWait = 2 * time.Second
	// What has failed is tried again this often: a save until it works, and a comment on the card so many times.
	retryEvery = 2 * time.Second
	maxTells   = 30
)

// folder is what a run keeps in memory to compare its folder.
type folder struct {
	lock     *flock.Flock
	snapshot chan struct{} // closed once the folder's state has been recorded
	job      chan struct{} // closed once the last piece of work in the background is done; nil after that
	ended    time.Time     // by the steady clock
	unsaved  bool
	covered  bool // the stored record is unfinished, so another process would compare the folder
	tells    int
}

func (r *run) gitUser() checkout.User { return checkout.UserOf(r.state.UserHome, r.state.Env) }

func (r *run) save() {
	err := record.SaveRun(r.state, r.RunFile)
	if err == nil {
		r.covered = r.Unfinished()
	} else if !r.unsaved {
		r.warn(err, "run %s could not be recorded", r.Run.RunID)
	}
	r.unsaved = err != nil
}

// needRecord fails for a call that could plant something of which a kill would leave no trace.
func (r *run) needRecord(class string) error {
	if r.covered || r.Run.Workspace == "" || slices.Contains([]string{"none", "read", "card", "move"}, class) {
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
		r.takeSnapshot(ctx, runs.Survey(ctx, &r.RunFile, r.gitUser(), surveyWait))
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

// continueRecord comes before each call.
func (r *run) continueRecord(context.Context) {
	if r.snapshot != nil {
		select {
		case <-r.snapshot:
		case <-time.After(snapshotWait):
			runs.Doubt(&r.Run, "the worker began before the folder's state had been recorded")
		}
		r.snapshot = nil
	}
	r.reopenRecord()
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

// end records the end at once, and that the folder has yet to be compared.
func (r *run) end(ctx context.Context) {
	if !r.begun() || !r.Run.EndedAt.IsZero() {
		return
	}
	r.ended = time.Now()
	r.Run.EndedAt, r.Uncompared = r.ended.UTC().Truncate(time.Millisecond), true
	if r.Run.EndedAt.Before(r.Run.StartedAt) {
		r.Run.EndedAt = r.Run.StartedAt // the clock has been set back
	}
	r.save()
	r.compare(ctx)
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
			r.Uncompared, r.Untold = r.Uncompared && !last, len(r.untold()) > 0
			r.save()
			if last {
				r.tellPlanted(ctx)
			}
		}
	})
}

// noteOtherWriters needs no run's lock. It looks at the runs that this process still knows of.
func (r *run) noteOtherWriters(own *record.Run) {
	for _, other := range r.allRuns() {
		other.mu.Lock()
		theirs, shared := other.Run, other == r && other.view.shared
		other.mu.Unlock()
		endedBefore := !theirs.EndedAt.IsZero() && !theirs.EndedAt.After(own.StartedAt)
		atOnce := theirs.Calls.Allowed > 0 && !endedBefore && theirs.StartedAt.Before(own.EndedAt)
		overlap := hostpath.ContainsSlashed(own.Workspace, theirs.Workspace) ||
			hostpath.ContainsSlashed(theirs.Workspace, own.Workspace)
		if other != r && atOnce && overlap {
			runs.Doubt(own, fmt.Sprintf("a run of card %s had the same folder meanwhile", theirs.CardID))
		} else if shared {
			runs.Doubt(own, "another container could write the folder meanwhile")
		}
	}
}

func (r *run) untold() (names []string) {
	for _, found := range r.Run.Findings {
		if name := fmt.Sprintf("%.200q", found.What+" in "+found.Path); !r.told[name] {
			names = append(names, name)
		}
	}
	return names
}

// tellPlanted may have to be tried again, since a Gateway that is starting does not listen yet.
func (r *run) tellPlanted(ctx context.Context) {
	names, card := r.untold(), r.Run.CardID
	if !r.Untold {
		return
	}
	r.tells++
	r.inBackground(func() func(bool) {
		err := r.comment(ctx, card, fmt.Sprintf(
			"remit: %s: this run left %s, which would run on the host. "+
				"Do not use Git in its workspace before you have read that. See remit runs %s.",
			runs.CodePlanted, strings.Join(names[:min(len(names), 5)], ", "), card))
		return func(bool) {
			if err != nil && r.tells < maxTells {
				return
			}
			r.warn(err, "card %s could not be told of %s", card, runs.CodePlanted)
			for _, name := range names {
				r.told[name] = true
			}
			r.Untold = false
			r.save()
		}
	})
}

func (s *server) comment(ctx context.Context, card, body string) error {
	inst, err := s.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	return tell(ctx, inst, gateway.Write, "workboard.cards.comment", map[string]string{"id": card, "body": body}, nil)
}

// keepRecords does again what has failed, until the input ends. It then leaves the open runs to the next process.
func (s *server) keepRecords(ctx context.Context) {
	ticks := time.NewTicker(retryEvery)
	defer ticks.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-ticks.C:
			s.mu.Lock()
			strays := s.strays
			s.strays = nil
			s.mu.Unlock()
			s.closeStrays(ctx, strays)
		}
		for _, r := range s.allRuns() {
			r.mu.Lock()
			r.catchUp(ctx)
			r.mu.Unlock()
		}
	}
}

func (r *run) catchUp(ctx context.Context) {
	if r.unsaved {
		r.save()
	}
	switch job := r.job; {
	case ctx.Err() == nil && job == nil:
		r.tellPlanted(ctx)
	case ctx.Err() != nil:
		r.tasks.Go(func() {
			if job != nil {
				<-job
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			r.release()
		})
	}
}

func (r *run) release() {
	if r.lock != nil {
		_ = r.lock.Close() // it goes with the process in any case
	}
}

func (r *run) forgettable() bool {
	done := !r.Unfinished() && !r.unsaved && !r.Untold && r.job == nil && time.Since(r.ended) > keptAfterEnd
	return time.Since(r.active) > keptAfterEnd && (!r.begun() || done)
}

func (r *run) forget() {
	r.release()
	record.Forget(r.state, r.RunFile)
}
