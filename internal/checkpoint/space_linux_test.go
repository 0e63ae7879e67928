package checkpoint

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/testenv"
)

func TestASmallDiskIsUsedButNeverFilled(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	const disk = 16 << 20
	state, ctx, path := newState(t), t.Context(), filepath.Join(tempDir(t), "file")
	check(t, unix.Mount("tmpfs", state.Dir, "tmpfs", 0, "size=16m"))
	t.Cleanup(func() { _ = unix.Unmount(state.Dir, unix.MNT_DETACH) })
	a := &aging{Store: open(t, state), t: t}
	a.now = a.clock
	capture := func(seed int) State {
		check(t, os.WriteFile(path, noise(seed, 50_000), 0o600))
		return a.Capture(ctx, path)
	}
	first := capture(-1)
	equal(t, first.Gap, 0)
	recordEdits(t, a.Store, "run", edit("/first", first, State{}))

	check(t, os.WriteFile(state.Path("others"), make([]byte, 9<<20), 0o600))
	kept := 0
	for round := range 4 {
		batch := a.NewBatch(ctx)
		for i := range 100 {
			if _, ok := batch.Keep(noise(100*round+i, 50_000)); ok {
				kept++
			}
		}
		check(t, batch.Flush())
	}
	equal(t, kept > 40 && kept < 120, true)
	equal(t, capture(-2).Gap, 0)
	for seed := 1000; capture(seed).Gap == 0; seed++ {
		continue
	}
	equal(t, a.space().free > disk/100, true)
	recordEdits(t, a.Store, "run", edit("/second", capture(-3), State{}))

	equal(t, os.WriteFile(state.Path("rest"), make([]byte, disk), 0o600) != nil, true)
	equal(t, capture(-4).Gap, NoRoom)
	equal(t, a.Record(ctx, Entry{Listings: []Listing{{Entries: manyEntries(100_000)}}}) != nil, true)
	equal(t, listingsOf(t, a.Store, ""), nil)
	a.expect(true, first)

	check(t, os.Remove(state.Path("rest")))
	a.pruneAfter(time.Hour)
	equal(t, DiskUse(state) < 1<<20, true)
	a.expect(true, first, capture(-4))
	equal(t, len(must(a.Edits(ctx, "run"))), 2)
	equal(t, a.Replaced(), false)
}
