package hook

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/record"
	"github.com/remit/remit/internal/runs"
)

const snapshotWait = 2 * time.Second

// folder is what a run keeps in memory to compare its folder.
type folder struct {
	snapshot chan struct{} // closed once the folder's state has been recorded
}

// adopt takes over the runs that an earlier process left open. Those of an earlier Gateway are over.
func (s *server) adopt(ctx context.Context, state openclaw.State, gatewayID string) {
	files, _, err := record.Runs(state)
	s.warn(err, "the record of runs could not be read")
	for _, file := range files {
		if !file.Run.EndedAt.IsZero() {
			record.ForgetSnapshot(state, file.Run)
			continue
		}
		r := s.runOf(state, Request{Run: hookRun{SessionKey: file.Run.SessionKey, RunID: file.Run.RunID}})
		r.mu.Lock()
		if r.RunFile = file; file.Gateway != gatewayID {
			runs.Doubt(&r.Run, "the Gateway ended during the run, and the folder was compared later")
			r.settled = true
			r.end(ctx)
		} else if !r.Closing.IsZero() {
			r.Closing = time.Now() // nobody has watched the card since
		}
		r.mu.Unlock()
	}
}

func (r *run) save() {
	r.warn(record.SaveRun(r.state, r.RunFile), "run %s could not be recorded", r.Run.RunID)
}

// openRecord saves a run that has just been judged. One that is refused is over at once.
func (r *run) openRecord(ctx context.Context, refused bool) {
	if refused {
		r.Run.EndedAt, r.settled = r.Run.StartedAt, true
	} else if r.Run.Workspace != "" {
		r.takeSnapshot(ctx)
	}
	r.save()
}

// continueRecord comes before each call, which may follow the run's end if the Gateway tries another model.
func (r *run) continueRecord(context.Context) {
	if r.snapshot != nil {
		select {
		case <-r.snapshot:
		case <-time.After(snapshotWait):
			runs.Doubt(&r.Run, "the worker began before the folder's state had been recorded")
		}
		r.snapshot = nil
	}
	r.Run.EndedAt = time.Time{}
}

func (r *run) forgettable() bool {
	return time.Since(r.active) > keptAfterEnd && (!r.begun() || !r.Run.EndedAt.IsZero() && time.Since(r.Run.EndedAt) > keptAfterEnd)
}

func (r *run) forget() { record.ForgetSnapshot(r.state, r.Run) }

// takeSnapshot works while the model thinks about its first step.
func (r *run) takeSnapshot(ctx context.Context) {
	done, recorded := make(chan struct{}), r.Run
	r.snapshot = done
	r.tasks.Go(func() {
		defer close(done)
		ctx, cancel := context.WithTimeout(ctx, runs.LookTimeout)
		defer cancel()
		snapshot := checkout.Take(ctx, filepath.FromSlash(recorded.Workspace), nil)
		r.warn(record.SaveSnapshot(r.state, recorded, snapshot), "the folder of run %s could not be recorded", recorded.RunID)
	})
}

// end records the end at once, so that a folder which kills this process is not looked at for ever.
func (r *run) end(ctx context.Context) {
	if !r.begun() || !r.Run.EndedAt.IsZero() {
		return
	}
	r.Run.EndedAt = time.Now().UTC().Truncate(time.Millisecond)
	snapshot, file := r.snapshot, r.RunFile
	r.Run.Uncertain = append(slices.Clone(r.Run.Uncertain), runs.Comparing)
	r.save()
	r.tasks.Go(func() {
		if snapshot != nil {
			<-snapshot
		}
		ctx := context.WithoutCancel(ctx)
		runs.Compare(ctx, r.state, &file)
		r.noteOtherWriters(&file.Run)
		r.mu.Lock()
		r.Run.Changed, r.Run.Findings, r.Run.Uncertain, r.Before = file.Run.Changed, file.Run.Findings, file.Run.Uncertain, file.Before
		r.save()
		r.tellPlanted(ctx)
		r.mu.Unlock()
		record.PruneRuns(r.state, record.KeptRuns, func(old record.RunFile) bool { return len(runs.Standing(old)) > 0 })
	})
}

// noteOtherWriters needs no run's lock. It looks at the runs that this process still knows of.
func (r *run) noteOtherWriters(own *record.Run) {
	for _, other := range r.allRuns() {
		other.mu.Lock()
		theirs, shared := other.Run, other == r && other.view.shared
		other.mu.Unlock()
		atOnce := theirs.Calls.Allowed > 0 && (theirs.EndedAt.IsZero() || theirs.EndedAt.After(own.StartedAt)) && theirs.StartedAt.Before(own.EndedAt)
		if other != r && atOnce && (hostpath.ContainsSlashed(own.Workspace, theirs.Workspace) || hostpath.ContainsSlashed(theirs.Workspace, own.Workspace)) {
			runs.Doubt(own, fmt.Sprintf("a run of card %s had the same folder meanwhile", theirs.CardID))
		} else if shared {
			runs.Doubt(own, "another container could write the folder meanwhile")
		}
	}
}

func (r *run) tellPlanted(ctx context.Context) {
	var names []string
	for _, found := range r.Run.Findings {
		if name := found.What + " in " + found.Path; !r.told[name] && len(names) < 5 {
			r.told[name], names = true, append(names, fmt.Sprintf("%.200q", name))
		}
	}
	if len(names) == 0 {
		return
	}
	inst, err := r.open(ctx)
	if err == nil {
		defer inst.Close()
		body := fmt.Sprintf("remit: %s: this run left %s, which Git would run on the host. Do not use Git in its workspace before you have read that. See remit runs %s.",
			runs.CodePlanted, strings.Join(names, ", "), r.Run.CardID)
		err = tell(ctx, inst, gateway.Write, "workboard.cards.comment", map[string]string{"id": r.Run.CardID, "body": body}, nil)
	}
	r.warn(err, "card %s could not be told of %s", r.Run.CardID, runs.CodePlanted)
}
