// Package ledger puts each change to a file down to the calls that could have made it.
//
// A call that may write has a [Window]. The places that it could write are looked at just before it opens, and again
// when it closes. So between two looks at a place the same windows are open, and what differs is theirs. With none
// open, it is nobody's.
package ledger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
)

const (
	// BeatEvery is how often [Ledger.Beat] is to be called.
	BeatEvery = time.Second
	// A folder stays in memory, and watched, for this long after its last window.
	idleTime = 10 * time.Minute
	// Those that have been idle longest go sooner while all have more entries than this.
	maxEntries = 250_000
)

// Ledger is safe for concurrent use.
type Ledger struct {
	store   *checkpoint.Store
	watcher *folder.Watcher
	record  func(context.Context, checkpoint.Entry) error

	mu      sync.Mutex
	places  map[string]*place
	windows map[*Window]bool // those that are open, or have yet to be looked after

	recordMu sync.Mutex
	backlog  []checkpoint.Entry // what could not be stored yet, in order
}

// New returns a ledger that writes to the store. The watcher may be nil.
func New(store *checkpoint.Store, watcher *folder.Watcher) *Ledger {
	return &Ledger{
		store: store, watcher: watcher, record: store.Record,
		places: map[string]*place{}, windows: map[*Window]bool{},
	}
}

// Idle reports whether no window is open.
func (l *Ledger) Idle() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.windows) == 0
}

// Beat notes that the open calls are still followed, tries again what could not be stored, and frees idle folders.
func (l *Ledger) Beat(ctx context.Context) error {
	l.forget(func(p *place, entries int) bool { return time.Since(p.used) > idleTime || entries > maxEntries })
	l.recordMu.Lock()
	defer l.recordMu.Unlock()
	if err := l.flush(ctx); err != nil {
		return err
	}
	var entry checkpoint.Entry
	l.mu.Lock()
	for w := range l.windows {
		if w.stored && w.until.IsZero() {
			entry.Opened = append(entry.Opened, w.asStored())
		}
	}
	l.mu.Unlock()
	if len(entry.Opened) == 0 {
		return nil
	}
	return l.record(ctx, entry)
}

// Close frees the folders. The calls that are open stay so in the store, for [Ledger.Resume].
func (l *Ledger) Close() { l.forget(func(*place, int) bool { return true }) }

// forget asks of each idle place, with the entries that it and all that were used later have. No one folder counts
// as too many, or it would be read again for each call.
func (l *Ledger) forget(meets func(p *place, entries int) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := 0
	for _, p := range slices.SortedFunc(maps.Values(l.places), func(a, b *place) int { return b.used.Compare(a.used) }) {
		entries += min(p.entries, maxEntries*9/10)
		if p.users == 0 && meets(p, entries) {
			p.source.close()
			delete(l.places, p.key)
		}
	}
}

// keep stores an entry after all earlier ones. After an error it is tried again with the next.
func (l *Ledger) keep(ctx context.Context, entry checkpoint.Entry) error {
	if len(entry.Edits)+len(entry.Moves)+len(entry.Listings)+len(entry.Opened)+len(entry.Closed) == 0 {
		return nil
	}
	l.recordMu.Lock()
	defer l.recordMu.Unlock()
	l.backlog = append(l.backlog, entry)
	return l.flush(context.WithoutCancel(ctx))
}

// maxBacklog bounds the memory that a store which takes nothing can cost.
const maxBacklog = 1000

func (l *Ledger) flush(ctx context.Context) error {
	for len(l.backlog) > 0 {
		if err := l.record(ctx, l.backlog[0]); err != nil {
			l.backlog = l.backlog[:min(len(l.backlog), maxBacklog)]
			return errors.Join(ErrUnstored, err)
		}
		l.backlog = slices.Delete(l.backlog, 0, 1)
	}
	return nil
}

// ErrUnstored comes with the cause when the store takes nothing.
var ErrUnstored = errors.New("the changes could not be stored")
