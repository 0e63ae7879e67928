package enforce

import (
	"context"
	"time"
)

// witnessWait is all that a session which is not bound waits for the looks at other runs' folders.
const witnessWait = 100 * time.Millisecond

// Watching reports whether a recorded call may be writing now, or a process that one has left. It does not wait.
func (e *Enforcer) Watching() bool { return e.recordedCalls.Load() > 0 }

// Witness hears of a call of a session that is not recorded, so that its writes are not put down to another run. It
// reports whether the call's end is to be told, by [Enforcer.Called].
func (e *Enforcer) Witness(ctx context.Context, session Session, call Call) (followed bool) {
	if session.namesCard() {
		return false
	}
	r := e.lockRun(session)
	writes := r.witness(ctx, session, call)
	r.mu.Unlock()
	if writes != nil {
		writes.open(witnessWait)
	}
	return writes != nil
}

func (r *run) witness(ctx context.Context, session Session, call Call) *writingCall {
	r.endCalls((*writingCall).isUntold)
	if r.continueTurn(ctx, session) != nil || r.around.config == nil {
		return nil
	}
	judged, err := r.decide(ctx, call)
	if err != nil {
		return nil
	}
	if r.Followed { // its agent was bound earlier in the turn
		return r.followWrites(ctx, call, judged)
	}
	reach, writes := r.reachOf(ctx, judged)
	if !writes {
		return nil
	}
	if call.Latest > 0 {
		reach.Latest = time.UnixMilli(call.Latest)
	}
	return r.newCall(ctx, call.ID, judged, reach)
}
