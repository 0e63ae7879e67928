package folder

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"github.com/remit/remit/internal/checkpoint"
)

// maxReaders bounds the memory that is taken to compress. The store has one writer, which more would only wait for.
const maxReaders = 4

// wanted is an entry of the draft whose content is to be read.
type wanted struct {
	dir     string
	index   int32
	wasKept bool
}

func (s *scan) entry(w wanted) *checkpoint.Named { return &s.draft.changes[w.dir].entries()[w.index] }

func (s *scan) readWanted(ctx context.Context) error {
	if len(s.wanted) == 0 {
		return nil
	}
	s.ration()
	// What has been read is stored even if the look is cut short.
	batch := s.store.NewBatch(context.WithoutCancel(ctx))
	var mu sync.Mutex
	var failure error
	var missed []wanted
	s.sideBySide(len(s.wanted), maxReaders, func(c *cursor, i int) bool {
		w := s.wanted[i]
		dir, err := c.reach(w.dir)
		if err != nil || !s.read(batch, dir, w) {
			mu.Lock()
			defer mu.Unlock()
			missed = append(missed, w)
			if isShortage(err) {
				failure = err
			}
		}
		return ctx.Err() == nil
	})
	if err := cmp.Or(batch.Flush(), failure); err != nil {
		return err
	}
	s.putOff(missed)
	s.isStored = true
	return ctx.Err()
}

// ration gives the area's share of the store to the files that had some, and then to the small and shallow ones.
func (s *scan) ration() {
	used := s.draft.used()
	room, reserve := s.limits.area.minus(used), s.limits.area.withReserve().minus(used)
	cost := func(w wanted) int64 {
		if w.wasKept {
			return 0
		}
		return (s.entry(w).Stamp.Size + 4096) * int64(depth(w.dir)+1)
	}
	var all usage
	for _, w := range s.wanted {
		size := s.entry(w).Stamp.Size
		*all.bytes(size) += size
	}
	if all.small <= room.small && all.large <= room.large {
		return
	}
	for _, w := range slices.SortedStableFunc(slices.Values(s.wanted), func(a, b wanted) int {
		return cmp.Compare(cost(a), cost(b))
	}) {
		entry := s.entry(w)
		size, share := entry.Stamp.Size, &room
		if s.isChange(w) {
			share = &reserve
		}
		if entry.Kind == checkpoint.File && size > max(0, *share.bytes(size)) {
			entry.Gap = checkpoint.TooMany
			continue
		}
		*room.bytes(size) -= size
		*reserve.bytes(size) -= size
	}
	s.wanted = slices.DeleteFunc(s.wanted, func(w wanted) bool { return s.entry(w).Gap == checkpoint.TooMany })
}

// read is false if the entry is no longer a file or a link.
func (s *scan) read(batch *checkpoint.Batch, dir *os.File, w wanted) bool {
	entry := s.entry(w)
	refused := s.noRoomFor.Load()
	if refused > 0 && entry.Stamp.Size >= refused-1 && !s.isChange(w) {
		return true // its stamp will do until it is tried again
	}
	state := batch.CaptureAt(dir, entry.Name)
	if state.Kind != checkpoint.File && state.Kind != checkpoint.Link || state.Stamp == (checkpoint.Stamp{}) {
		return false
	}
	if state.Gap == checkpoint.NoRoom {
		s.noRoomFor.Store(state.Stamp.Size + 1)
	}
	if state.IsRead() {
		state = distrusted(state, s.began)
	}
	entry.State = state
	return true
}

// isChange is false for a file that has only not been kept yet.
func (s *scan) isChange(w wanted) bool {
	entry := s.entry(w)
	return w.wasKept || s.complete && s.known.listings[w.dir].state(entry.Name).Stamp != entry.Stamp
}

// putOff leaves to the next look the files that went while this one was on its way to them.
func (s *scan) putOff(missed []wanted) {
	dirs := map[string]bool{}
	for _, w := range missed {
		entry := s.entry(w)
		entry.State = s.known.listings[w.dir].state(entry.Name)
		if entry.IsFolder() {
			entry.State = checkpoint.State{}
		}
		s.watch.revisitEntry(w.dir, entry.Name)
		dirs[w.dir] = true
	}
	for dir := range dirs {
		c := s.draft.changes[dir]
		isAbsent := func(e checkpoint.Named) bool { return e.Kind == checkpoint.Absent }
		c.listing = newListing(checkpoint.Stamp{}, slices.DeleteFunc(c.entries(), isAbsent))
	}
}
