package hook

import "golang.org/x/sync/errgroup"

// workers keeps its goroutines, and starts one only if none is idle. The policy needs a deep stack, and growing a new
// one for each call would take an eighth of its time.
type workers struct {
	group errgroup.Group
	jobs  chan func()
}

func newWorkers(limit int) *workers {
	w := &workers{jobs: make(chan func())}
	w.group.SetLimit(limit)
	return w
}

// do waits while all are busy.
func (w *workers) do(job func()) {
	select {
	case w.jobs <- job:
	default:
		w.group.TryGo(w.work)
		w.jobs <- job
	}
}

func (w *workers) work() error {
	for job := range w.jobs {
		job()
	}
	return nil
}

func (w *workers) finish() {
	close(w.jobs)
	_ = w.group.Wait() // no worker fails
}
