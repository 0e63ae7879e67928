package enforce

import (
	"context"
	"sync"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

// handOverTime is how long the looks that go on may delay the end of this process.
const handOverTime = 10 * time.Second

// checkpoints opens the store when a call first needs it. It is safe for concurrent use.
type checkpoints struct {
	ctx    context.Context // of the looks, which outlasts the enforcer's
	giveUp context.CancelFunc

	mu      sync.Mutex
	store   *checkpoint.Store // nil until then
	watcher *folder.Watcher
	ledger  *ledger.Ledger
	failing bool
}

func newCheckpoints(ctx context.Context) *checkpoints {
	ctx, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	return &checkpoints{ctx: ctx, giveUp: giveUp}
}

// ledgerOf also begins anew once the operator has deleted the store.
func (c *checkpoints) ledgerOf(ctx context.Context, state statedir.State) (*ledger.Ledger, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store != nil && c.store.Replaced() && c.ledger.Idle() {
		c.closeLocked()
	}
	if c.store == nil {
		store, err := checkpoint.Open(ctx, state)
		if err != nil {
			return nil, err
		}
		c.store, c.watcher = store, folder.NewWatcher()
		c.ledger = ledger.New(store, c.watcher)
	}
	return c.ledger, nil
}

// opened gives nil for both if no call has needed them.
func (c *checkpoints) opened() (*checkpoint.Store, *ledger.Ledger) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.store, c.ledger
}

func (c *checkpoints) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.giveUp()
	c.closeLocked()
}

func (c *checkpoints) closeLocked() {
	if c.store != nil {
		c.ledger.Close()
		c.watcher.Close()
		_ = c.store.Close() // all is committed
		c.store, c.ledger = nil, nil
	}
}

// awaitUndo keeps a call from writing among the files that an undo is putting back.
func (c *checkpoints) awaitUndo(state statedir.State, patience time.Duration) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	lock := checkpoint.UndoLock(state)
	defer lock.Close()
	_, _ = lock.TryRLockContext(ctx, 20*time.Millisecond) // an undo checks each file again before it replaces it
}

func (c *checkpoints) sumUp(ctx context.Context, state statedir.State, file *record.RunFile) {
	var seen ledger.Seen
	store, book := c.opened()
	if store == nil { // an earlier process may have followed its calls
		var err error
		store, err = checkpoint.OpenToRead(ctx, state)
		if err != nil {
			runs.Doubt(&file.Run, runs.UnreadCheckpoints)
			return
		}
		defer store.Close()
	} else if len(file.Spans) > 0 {
		commands := ledger.Call{Run: file.Name(), Shown: shownID(*file), Areas: file.Writable, ReadOnly: file.ReadOnly}
		seen = book.Sweep(c.ctx, commands, file.Spans)
	}
	runs.SumUp(ctx, store, file, seen)
}

func (c *checkpoints) prune(ctx context.Context, state statedir.State) error {
	store, _ := c.opened()
	if store == nil {
		return nil
	}
	return store.Prune(ctx, func(run string) bool { return record.Has(state, run) })
}

func (e *Enforcer) beat(ctx context.Context) {
	_, book := e.checkpoints.opened()
	if book == nil {
		return
	}
	err := book.Beat(context.WithoutCancel(ctx))
	if !e.checkpoints.failing {
		e.warn(err, "the checkpoints cannot be written")
	}
	e.checkpoints.failing = err != nil
}

// resume takes up the calls of those runs that a process left open when it ended.
func (c *checkpoints) resume(
	ctx context.Context, state statedir.State, files []record.RunFile,
) ([]*ledger.Window, error) {
	calls, err := runs.AbandonedCalls(ctx, state, files)
	if len(calls) == 0 {
		return nil, err
	}
	book, err := c.ledgerOf(ctx, state)
	if err != nil {
		return nil, err
	}
	return book.Resume(calls), nil
}
