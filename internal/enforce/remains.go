package enforce

import "context"

// remains looks for the processes that a finished call has left, and gives nil if there are none. Otherwise its channel
// is closed when the last of them has ended, or the context has.
type remains = func(ctx context.Context) <-chan struct{}

// watchRemains is for a command on the host or in a container. It is called with the run's lock just before the
// command is let through, and its function with that lock at the call's end. What that gives needs no lock.
func (r *run) watchRemains(onHost bool) func(ended Call) remains {
	return func(Call) remains { return nil }
}
