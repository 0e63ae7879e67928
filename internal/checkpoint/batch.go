package checkpoint

import (
	"bytes"
	"context"
	"os"
	"slices"
	"sync"
)

const (
	// A batch has two loads in memory at most: one fills while the other is written.
	loadBytes = 6 << 20
	// A load is written in steps, so that others soon get their turn.
	stepBytes = 2 << 20
	stepRows  = 1000
)

// Batch stores many contents in few transactions and little memory. It is safe for concurrent use. It adds at most
// half of [Limits.Total], so that one large folder leaves room for others.
type Batch struct {
	ctx   context.Context
	store *Store
	since int64

	filling sync.Mutex
	waiting []blob
	bytes   int64 // of those that wait
	writing int64 // of those that are being written
	room    int64 // for both, once it is measured
	known   bool

	// storing is taken before filling is let go, so loads are stored in order, and only one waits.
	storing sync.Mutex
	added   int64
	err     error
}

// NewBatch begins one.
func (s *Store) NewBatch(ctx context.Context) *Batch {
	return &Batch{ctx: ctx, store: s, since: s.now().Unix()}
}

// Keep does not hold on to the bytes. It is false if there is no room.
func (b *Batch) Keep(content []byte) (id ID, kept bool) {
	id, kept, _ = b.keeper().take(bytes.NewReader(content), int64(len(content)))
	return id, kept
}

// CaptureAt is [Store.CaptureAt], but what it keeps is stored only by [Batch.Flush].
func (b *Batch) CaptureAt(dir *os.File, name string) State {
	return b.store.captureOther(b.keeper(), dir, name)
}

func (b *Batch) keeper() keeper {
	if b.store.writer == nil {
		return nil
	}
	return b.add
}

func (b *Batch) add(content blob) bool {
	b.filling.Lock()
	defer b.filling.Unlock()
	if !b.known {
		b.measure()
	}
	if !b.fits(content) && !b.store.Has(b.ctx, content.id) {
		// Some of those that wait may turn out to be stored already.
		if b.writing+b.bytes > 0 && content.size() <= b.room {
			b.drain()
		}
		if !b.fits(content) {
			return false
		}
	}
	b.waiting = append(b.waiting, content)
	b.bytes += content.size()
	if b.bytes >= loadBytes {
		b.storing.Lock()
		b.measure()
		load := b.next()
		b.filling.Unlock()
		b.write(load)
		b.storing.Unlock()
		b.filling.Lock()
	}
	return true
}

func (b *Batch) fits(content blob) bool { return b.writing+b.bytes+content.size() <= b.room }

// measure is called while nothing is being written.
func (b *Batch) measure() {
	size, err := b.store.Size(b.ctx)
	if b.err == nil {
		b.err = err
	}
	b.known, b.writing = true, 0
	b.room = min(b.store.room(size, true), b.store.space().total/2-b.added)
}

func (b *Batch) next() []blob {
	load := b.waiting
	b.waiting, b.writing, b.bytes = nil, b.bytes, 0
	return load
}

// drain stores all that waits, and lets nothing be added meanwhile.
func (b *Batch) drain() {
	b.storing.Lock()
	defer b.storing.Unlock()
	b.write(b.next())
	b.measure()
}

func (b *Batch) write(load []blob) {
	// In the order of the index, a step rewrites few of its pages. Pieces come before what they are part of.
	slices.SortFunc(load, func(x, y blob) int {
		switch {
		case x.split == y.split:
			return bytes.Compare(x.id[:], y.id[:])
		case x.split:
			return 1
		}
		return -1
	})
	write := b.store.writeStep
	if len(load) <= stepRows && b.writing <= stepBytes {
		write = b.store.write
	}
	for b.err == nil && len(load) > 0 {
		b.err = write(b.ctx, func(tx *transaction) { load = b.step(tx, load) })
	}
}

// step stores the start of a load, and gives the rest.
func (b *Batch) step(tx *transaction, load []blob) []blob {
	n, full := tx.lastBlob()+1, b.added+stepBytes
	for rows := 0; len(load) > 0 && rows < stepRows && b.added < full; rows++ {
		if tx.insert(load[0], n) {
			n++
			b.added += load[0].size()
		}
		load[0] = blob{}
		load = load[1:]
	}
	if tx.now > b.since {
		// The grace of its first contents lasts as long as that of its last.
		tx.exec("INSERT OR REPLACE INTO batches VALUES (?, ?)", b.since, tx.now)
	}
	return load
}

// Flush returns once all that was kept would survive a kill.
func (b *Batch) Flush() error {
	b.filling.Lock()
	defer b.filling.Unlock()
	b.storing.Lock()
	defer b.storing.Unlock()
	b.write(b.next())
	b.known = false
	return b.err
}
