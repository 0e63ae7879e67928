package checkpoint

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

const day = 24 * time.Hour

// aging is a store with a clock of its own.
type aging struct {
	*Store
	t     *testing.T
	ahead atomic.Int64
}

func newAging(t *testing.T, total int64) *aging {
	a := &aging{Store: open(t, newState(t)), t: t}
	a.now = a.clock
	limits := DefaultLimits
	limits.Total, limits.Reserve = total, 0
	a.SetLimits(limits)
	return a
}

func (a *aging) clock() time.Time { return time.Now().Add(time.Duration(a.ahead.Load())) }

func (a *aging) wait(d time.Duration) { a.ahead.Add(int64(d)) }

func (a *aging) pruneAfter(d time.Duration) {
	a.t.Helper()
	a.wait(d)
	check(a.t, a.Prune(a.t.Context(), func(run string) bool { return run != "unrecorded" }))
}

func (a *aging) put(seed, size int) State { return keep(a.t, a.Store, noise(seed, size)) }

func (a *aging) list(folder string, states ...State) {
	listing := Listing{Folder: folder, Dir: "."}
	for i, state := range states {
		listing.Entries = append(listing.Entries, Named{fmt.Sprint(i), state})
	}
	check(a.t, a.Record(a.t.Context(), Entry{Listings: []Listing{listing}}))
}

func (a *aging) expect(kept bool, states ...State) {
	a.t.Helper()
	for i, state := range states {
		_, err := a.Content(a.t.Context(), state.Content)
		if has := a.Has(a.t.Context(), state.Content); has != kept || (err == nil) != kept {
			a.t.Errorf("content %d: has %v, read %v, want kept %v", i, has, err, kept)
		}
	}
}

func TestPruningKeepsWhatIsNamedOrNew(t *testing.T) {
	for _, size := range []int{100, pieceBytes + 100} {
		a := newAging(t, 1<<30)
		listed, before, after, called := a.put(1, size), a.put(2, size), a.put(3, size), a.put(4, size)
		stray, again, displaced, closed := a.put(5, size), a.put(6, size), a.put(7, size), a.put(8, size)
		a.list("f", listed, displaced)
		recordEdits(t, a.Store, "run", edit("/a", before, after))
		check(t, a.Record(t.Context(), Entry{Opened: []OpenCall{
			{ID: "open", Files: []Named{{"/b", called}}}, {ID: "closed", Files: []Named{{"/c", closed}}},
		}}))
		a.wait(time.Hour)
		a.put(6, size)
		a.list("f", listed)
		check(t, a.Record(t.Context(), Entry{Closed: []string{"closed"}}))
		a.pruneAfter(time.Minute)
		a.expect(false, stray)
		a.expect(true, listed, before, after, called, again, displaced, closed)

		a.pruneAfter(DefaultLimits.Every - time.Minute)
		a.expect(true, again)
		a.pruneAfter(time.Minute)
		a.expect(false, again, displaced, closed)

		a.pruneAfter(29 * day)
		a.expect(true, listed, before, after, called)
		a.pruneAfter(day)
		a.expect(false, listed, before, after)
		a.expect(true, called)
		equal(t, must(a.RunsAt(t.Context(), "/a")), []string{"run"})
		equal(t, listingsOf(t, a.Store, "f"), nil)
	}
}

func TestAContentThatIsUsedDuringAPruningStays(t *testing.T) {
	a := newAging(t, 1<<30)
	again, moved, stray := a.put(1, 2*pieceBytes), a.put(2, 2*pieceBytes), a.put(3, 2*pieceBytes)
	a.list("f", moved)
	a.wait(time.Hour)
	recordEdits(t, a.Store, "asked about", edit("/a", State{}, file("a")))
	a.wait(time.Hour)
	check(t, a.Prune(t.Context(), func(string) bool {
		a.put(1, 2*pieceBytes)
		a.list("f")
		return true
	}))
	a.expect(true, again, moved)
	a.expect(false, stray)
}

func TestALongBatchKeepsItsFirstContents(t *testing.T) {
	a := newAging(t, 1<<30)
	batch := a.NewBatch(t.Context())
	first, _ := batch.Keep(noise(1, 2*loadBytes))
	a.wait(time.Hour)
	batch.Keep(noise(2, 2*loadBytes))
	a.pruneAfter(time.Minute)
	a.expect(true, State{Content: first})
	a.pruneAfter(time.Hour)
	a.expect(false, State{Content: first})
}

func TestARunIsForgottenOnlyOnceItIsOverAndUnrecorded(t *testing.T) {
	a, ctx := newAging(t, 1<<30), t.Context()
	var edits []Edit
	for i := range 2*stepRows + 1 {
		edits = append(edits, edit(fmt.Sprint("/", i), State{}, file("a")))
	}
	recordEdits(t, a.Store, "unrecorded", edits...)
	recordEdits(t, a.Store, "recorded", edits[0])
	check(t, a.Record(ctx, Entry{Moves: map[string][]Move{"unrecorded": {{Ref: "HEAD", To: "a"}}}}))
	a.pruneAfter(time.Minute)
	check(t, a.Record(ctx, Entry{Opened: []OpenCall{{ID: "call", Run: "unrecorded"}}}))
	a.pruneAfter(day)
	equal(t, len(must(a.Edits(ctx, "unrecorded"))), len(edits))
	check(t, a.Record(ctx, Entry{Closed: []string{"call"}}))
	a.pruneAfter(day)
	equal(t, must(a.RunsAt(ctx, "/")), []string{"recorded"})
	equal(t, must(a.Moves(ctx, "unrecorded")), nil)
}

func TestTheOldestRunsMakeRoom(t *testing.T) {
	const total = 16 << 20
	a := newAging(t, total)
	var befores, afters []State
	for i := range 14 {
		befores, afters = append(befores, a.put(i, 1<<20)), append(afters, a.put(100+i, 1<<20))
		recordEdits(t, a.Store, fmt.Sprint("run", i), edit("/a", befores[i], afters[i]))
		a.pruneAfter(time.Hour)
		if i == 3 {
			a.expect(true, befores...)
		}
	}
	a.expect(false, befores[:8]...)
	a.expect(true, befores[10:]...)
	a.expect(true, afters[10:]...)
	equal(t, len(must(a.RunsAt(t.Context(), "/a"))), 14)
}

func TestWritingMuchPushesOutNoBefore(t *testing.T) {
	a := newAging(t, 16<<20)
	earlier, own := a.put(1, 1<<20), a.put(2, 1<<20)
	recordEdits(t, a.Store, "earlier", edit("/a", earlier, State{}))
	a.wait(time.Hour)
	recordEdits(t, a.Store, "much", edit("/b", own, State{}))
	for i := range 12 {
		recordEdits(t, a.Store, "much", edit(fmt.Sprint("/new", i), State{}, a.put(100+i, 1<<20)))
	}
	a.wait(time.Hour)
	recordEdits(t, a.Store, "later", edit("/c", State{}, file("c")))
	a.pruneAfter(time.Hour)
	a.expect(true, earlier, own)
	equal(t, must(a.Size(t.Context())) < 6<<20, true)
}

func TestAnIdleFolderIsDroppedWholeAndItsLeaseSaysSo(t *testing.T) {
	a := newAging(t, 16<<20)
	idle, busy := a.Lease("idle"), a.Lease("busy")
	equal(t, must(idle.Renew(t.Context())), true)
	equal(t, must(busy.Renew(t.Context())), true)
	old, small, used := a.put(1, 6<<20), a.put(2, 100), a.put(3, 7<<20)
	a.list("idle", old, small)
	a.list("busy", used)
	a.pruneAfter(leaseTime - time.Hour)
	a.expect(true, old, small, used)
	equal(t, must(busy.Renew(t.Context())), true)
	a.pruneAfter(2 * time.Hour)
	a.expect(false, old, small)
	a.expect(true, used)
	equal(t, listingsOf(t, a.Store, "idle"), nil)
	a.list("idle") // by another process
	equal(t, must(idle.Renew(t.Context())), false)
	equal(t, must(idle.Renew(t.Context())), true)
	equal(t, must(busy.Renew(t.Context())), true)
}

func TestPrunedContentsLeaveTheDisk(t *testing.T) {
	a := newAging(t, 1<<30)
	var kept []State
	for i := range 40 {
		a.put(i, 50<<(i%13))
		a.put(-i-1, 100_000)
		kept = append(kept, a.put(1000+i, 100))
	}
	a.put(500, 100)
	a.list("f", kept...)
	onDisk := func() (all []byte) {
		// The log must not be begun anew between the reading of the database and its own.
		a.writer.turn.Lock()
		defer a.writer.turn.Unlock()
		// Closing the other files would drop this process's locks, but there is no other.
		for _, path := range must(filepath.Glob(a.path + "*")) {
			all = append(all, must(os.ReadFile(path))...)
		}
		return all
	}
	equal(t, bytes.Contains(onDisk(), noise(500, 100)), true)
	a.pruneAfter(time.Hour)
	left := onDisk()
	equal(t, bytes.Contains(left, noise(500, 100)), false)
	for i := range 40 {
		equal(t, bytes.Contains(left, noise(-i-1, 100)), false)
	}
	equal(t, len(left) < 200_000, true)
	a.expect(true, kept...)
}

func TestAFullStoreStillRecords(t *testing.T) {
	const total = 8 << 20
	a, dir := newAging(t, total), tempDir(t)
	fill := func(seed int) (count int) {
		batch := a.NewBatch(t.Context())
		for i := range 100 {
			if _, kept := batch.Keep(noise(seed+i, 100_000)); kept {
				count++
			}
		}
		check(t, batch.Flush())
		return count
	}
	equal(t, fill(0), total/2/100_000)
	equal(t, fill(100) > 30, true)
	equal(t, fill(200), 0)
	equal(t, fill(0), total/2/100_000) // those that it has
	capture := func(size int) State {
		check(t, os.WriteFile(filepath.Join(dir, "file"), noise(size, size), 0o600))
		return a.Capture(t.Context(), filepath.Join(dir, "file"))
	}
	equal(t, capture(200_000).Gap, 0)
	large := capture(1 << 20)
	equal(t, large.Gap, NoRoom)
	a.expect(false, large)
	recordEdits(t, a.Store, "run", edit("/a", large, State{}))
	equal(t, must(a.Size(t.Context())) <= total, true)
}
