package enforce

import (
	"cmp"
	"fmt"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
)

// openTurnRecord comes before a turn's first call that could write.
func (r *run) openTurnRecord() {
	settings := r.settings()
	r.Gateway, r.Followed, r.Uncompared = settings.Gateway, true, false
	r.Start = record.Start{User: r.gitUser(), ClockBase: checkout.ClockBase()}
	r.Run.Mode, r.Run.Allow, r.Run.Workspace, r.Run.EndedAt = settings.Mode, true, r.folder, time.Time{}
	r.origin.describe(&r.Run)
	if r.Run.SentBy == "" && r.around.stored != nil && r.around.stored.Parent != "" {
		r.Run.Trigger, r.Run.SentBy = record.TriggerSession, r.around.stored.Parent
	}
	r.hold()
	r.keep()
}

// keep has a turn watched, and remembered until its record is finished.
func (r *run) keep() {
	r.Enforcer.mu.Lock()
	defer r.Enforcer.mu.Unlock()
	r.runs[r.key] = r
}

// dropTurnRecord is for a turn that turns out to have changed nothing.
func (r *run) dropTurnRecord() {
	r.release()
	record.Delete(r.state, r.RunFile)
	r.Followed, r.Uncompared, r.unsaved, r.stale = false, false, false, false
	r.lock, r.Spans = nil, nil
	r.Enforcer.mu.Lock()
	defer r.Enforcer.mu.Unlock()
	delete(r.runs, r.key)
}

// origin is what began a run, which OpenClaw says only at its start.
type origin struct{ trigger, job, sentBy string }

func (o *origin) note(session Session) {
	*o = origin{cmp.Or(session.Trigger, o.trigger), cmp.Or(session.Job, o.job), cmp.Or(session.SentBy, o.sentBy)}
}

func (o origin) describe(run *record.Run) {
	run.Trigger, run.Job, run.SentBy = fmt.Sprintf("%.64s", o.trigger), fmt.Sprintf("%.200s", o.job), o.sentBy
	switch {
	case o.sentBy != "":
		run.Trigger = record.TriggerSession
	case run.RunID == "":
		run.Trigger = record.TriggerInvoke
	case o.trigger == "":
		run.Trigger = "unknown"
	}
}
