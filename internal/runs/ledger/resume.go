package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// Resume takes up calls that another process opened, from its last look. Do that before any other window opens on
// their folders, or what they changed is nobody's.
func (l *Ledger) Resume(calls []checkpoint.OpenCall) (windows []*Window) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, call := range calls {
		w := &Window{
			Call: Call{
				Run: call.Run, Shown: call.Shown, Areas: call.Areas, ReadOnly: call.ReadOnly, Anywhere: call.Anywhere,
				EndsWithUs: call.EndsWithUs,
			},
			ledger: l, id: call.ID, by: call.By, before: call.Files, stored: true,
			from: call.From, sureUntil: call.Seen.Add(BeatEvery + BeatEvery/4),
		}
		for _, before := range call.Files {
			w.Files = append(w.Files, before.Name)
		}
		l.enter(w)
		for i, before := range call.Files {
			if f := w.places[i].source.(*file); !f.known {
				f.last, f.known = before.State, true
			}
		}
		windows = append(windows, w)
	}
	return windows
}

// GoOn is for a resumed call whose Gateway still lives, and will tell its end.
func (w *Window) GoOn() {
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.sureUntil = time.Time{}
}

// EndUnseen closes a resumed window whose end nobody will tell. Only a command outside remit's own sandbox can have
// written for long after it was last followed.
func (w *Window) EndUnseen() {
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.until = time.Now()
	if (w.EndsWithUs || w.by == checkpoint.ByTool) && w.sureUntil.Before(w.until) {
		w.until = w.sureUntil
	}
}

// Finish settles calls whose ends nobody will tell.
func (l *Ledger) Finish(ctx context.Context, calls []checkpoint.OpenCall) error {
	windows := l.Resume(calls)
	for _, w := range windows {
		w.EndUnseen()
	}
	var errs []error
	for _, w := range windows {
		errs = append(errs, w.Settle(ctx))
	}
	return errors.Join(errs...)
}

// Preview gives what the open calls have changed since the last look. It stores nothing.
func Preview(ctx context.Context, store *checkpoint.Store) (checkpoint.Entry, error) {
	calls, err := store.OpenCalls(ctx)
	if err != nil {
		return checkpoint.Entry{}, err
	}
	all := checkpoint.Entry{Edits: map[string][]checkpoint.Edit{}, Moves: map[string][]checkpoint.Move{}}
	l := New(store, nil)
	defer l.Close()
	l.record = func(_ context.Context, entry checkpoint.Entry) error {
		for run, more := range entry.Edits {
			all.Edits[run] = append(all.Edits[run], more...)
		}
		for run, more := range entry.Moves {
			all.Moves[run] = append(all.Moves[run], more...)
		}
		return nil
	}
	return all, l.Finish(ctx, calls)
}
