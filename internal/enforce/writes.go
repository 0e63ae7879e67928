package enforce

import "context"

// ExpectCommand ties a command of the back end remit to the call that asks for it. Call the function that it gives
// once that command has ended, or can no longer start.
func (e *Enforcer) ExpectCommand(of Sandboxed) (over func()) { return func() {} }

// Witness hears of a call of a session that is not recorded, so that its writes are not put down to another run. It
// reports whether the call's end is to be told, by [Enforcer.Called].
func (e *Enforcer) Witness(ctx context.Context, session Session, call Call) (followed bool) {
	return false
}

// Watching reports whether a recorded run has a call open that could write, or a process left. It is asked for every
// reply, so it waits for nothing.
func (e *Enforcer) Watching() bool { return false }
