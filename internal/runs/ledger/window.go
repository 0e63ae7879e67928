package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
)

// Call is one that may write. It has either files or the rest. Its paths are canonical.
type Call struct {
	// Run names its record. It is empty for a session that has none, whose changes are only kept from other runs.
	Run string
	// Shown is what the records of other runs call it.
	Shown string
	// Files are those that a file tool names.
	Files []string
	// Areas are the folders that a command could write, none of which has a path of another.
	Areas    []checkout.Area
	ReadOnly []string
	// Anywhere is true if it could also write beyond those.
	Anywhere bool
	// EndsWithUs is true if nothing of it can outlive this process.
	EndsWithUs bool
	// Latest is when it goes ahead even if its window is not open yet. It is zero for a call that waits.
	Latest time.Time
}

// Window is the time in which a call could write.
type Window struct {
	Call
	ledger *Ledger
	id     string
	by     string
	places []*place           // its own
	before []checkpoint.Named // of its files

	spans   []record.Span // of a sweep, which stands for calls that are over
	looked  chan struct{} // closed once its checkpoint is made
	lookErr error
	// decided is nil but for the window of what a call may have left running. It is closed once that is known.
	decided chan struct{}

	// The ledger's lock guards these.
	from, until time.Time // zero until it opens, and until it closes
	sureUntil   time.Time // when it was last followed, if that broke off
	void        bool      // nothing was left running
	failed      bool
	stored      bool
}

// ErrLate says that a call was let through before its folders had been looked at.
var ErrLate = errors.New("the checkpoint was not ready in time")

// NewWindow reads nothing yet. Call [Window.Open], and later [Window.End] and [Window.Settle].
func (l *Ledger) NewWindow(call Call) *Window {
	w := &Window{Call: call, ledger: l, id: rand.Text(), by: checkpoint.ByCommand}
	if len(call.Files) > 0 {
		w.by, w.Files = checkpoint.ByTool, withMissingFolders(call.Files)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	w.from = call.Latest
	l.enter(w)
	return w
}

// Open makes the checkpoint. If that outlasts its patience it goes on in the background, through spawn. The window is
// open whatever the error.
func (w *Window) Open(ctx context.Context, patience time.Duration, spawn func(func())) error {
	w.looked = make(chan struct{})
	spawn(func() {
		w.lookErr = w.look(ctx)
		close(w.looked)
	})
	err := w.Await(context.Background(), patience) // the look itself ends with its context
	if err == nil && w.by == checkpoint.ByTool {
		for _, p := range w.places {
			w.before = append(w.before, p.lastState())
		}
	}
	w.ledger.mu.Lock()
	now := time.Now()
	if w.from.IsZero() || now.Before(w.from) {
		w.from = now
	}
	w.ledger.mu.Unlock()
	return errors.Join(err, w.store(ctx))
}

// Await waits once more for the checkpoint of a window that is open, and gives its error.
func (w *Window) Await(ctx context.Context, patience time.Duration) error {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-w.looked:
		return w.lookErr
	case <-timer.C:
		return ErrLate
	case <-ctx.Done():
		return nil // so nothing goes ahead
	}
}

func (w *Window) store(ctx context.Context) error {
	if w.Run == "" {
		return nil
	}
	w.ledger.mu.Lock()
	w.stored = true
	call := w.asStored()
	w.ledger.mu.Unlock()
	return w.ledger.keep(ctx, checkpoint.Entry{Opened: []checkpoint.OpenCall{call}})
}

// asStored needs the ledger's lock.
func (w *Window) asStored() checkpoint.OpenCall {
	return checkpoint.OpenCall{
		ID: w.id, Run: w.Run, Shown: w.Shown, By: w.by, From: w.from, Seen: time.Now(),
		Areas: w.Areas, ReadOnly: w.ReadOnly, Files: w.before, Anywhere: w.Anywhere, EndsWithUs: w.EndsWithUs,
	}
}

// End closes the window at this moment, and does not wait. A file tool that has failed claims no
// change for itself alone.
func (w *Window) End(failed bool) {
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.failed = failed
	w.until = cmp.Or(w.until, time.Now())
}

// EndOrGoOn is [Window.End] for a call that may have left a process running. It gives the window of that, which opens
// at the same moment, and must be told by [Window.Decide] whether there is one.
func (w *Window) EndOrGoOn() *Window {
	next := &Window{
		Call: w.Call, ledger: w.ledger, id: rand.Text(), by: checkpoint.ByBackground, decided: make(chan struct{}),
	}
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.until = time.Now()
	next.from = w.until
	w.ledger.enter(next)
	return next
}

// Decide keeps the window open, or ends it as if it had never been.
func (w *Window) Decide(ctx context.Context, goesOn bool) error {
	if !goesOn {
		w.ledger.mu.Lock()
		w.void = true
		w.ledger.leave(w)
		w.ledger.mu.Unlock()
	}
	close(w.decided)
	if !goesOn {
		return nil
	}
	return w.store(ctx)
}

// Settle stores what a closed window has changed. If the context ends first, the call stays open in the store.
func (w *Window) Settle(ctx context.Context) error {
	err := w.look(ctx)
	w.ledger.mu.Lock()
	w.ledger.leave(w)
	stored := w.stored
	w.ledger.mu.Unlock()
	if !stored || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, w.ledger.keep(ctx, checkpoint.Entry{Closed: []string{w.id}}))
}

// Span gives when it opened and closed.
func (w *Window) Span() record.Span {
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	return record.Span{From: w.from, Until: w.until}
}

// Repositories gives those in its folders, as of the last look.
func (w *Window) Repositories() (all []string) {
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	for _, p := range w.places {
		all = append(all, p.repositories...)
	}
	return all
}

// By is what its edits will say.
func (w *Window) By() string { return w.by }

// look visits its own places, and then those that it shares with another open window.
func (w *Window) look(ctx context.Context) error {
	l := w.ledger
	l.mu.Lock()
	places := slices.Clone(w.places)
	for other := range l.windows {
		if other == w || other.from.IsZero() {
			continue
		}
		for _, p := range other.places {
			if !slices.Contains(places, p) && w.overlaps(p.root) {
				places = append(places, p)
			}
		}
	}
	for _, p := range places {
		p.users++
	}
	l.mu.Unlock()
	var errs []error
	for _, p := range places {
		errs = append(errs, l.lookAt(ctx, p))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.release(places)
	return errors.Join(errs...)
}
