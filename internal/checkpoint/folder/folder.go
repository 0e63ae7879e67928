// Package folder tells what has changed in a folder since the last look at it, and keeps what its files hold.
//
// A look first walks the directories, level by level, and then reads the files whose stamps have changed. It works on
// a draft, which takes the place of what was known only once all of it is in the store.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
)

// retryAfter is how long a file that found no room in the store waits for its next try.
const retryAfter = time.Minute

// Folder is one area. It is not safe for concurrent use, but different folders may be looked at together.
type Folder struct {
	store  *checkpoint.Store
	key    string
	lease  *checkpoint.Lease
	area   area
	limits limits
	watch  *subscription

	known    *tree // nil until it is loaded
	complete bool  // whether any look has ended, here or in an earlier process
	stirred  bool  // whether the kernel has named anything since the last look that visited all
	unsaved  map[string]bool
	root     fs.FileInfo // as it was before the last look, or nil if it was absent
	reviewAt time.Time   // when to ask again why each gap is there, if ever
}

// Key is the same for equal areas.
func Key(area checkout.Area) string {
	except := slices.Compact(slices.Sorted(slices.Values(area.Except)))
	return strings.Join(append([]string{area.Dir}, except...), "\x00")
}

// Open reads nothing yet. The area may be a file, or absent. Its exceptions are never opened.
func Open(store *checkpoint.Store, watcher *Watcher, area checkout.Area) *Folder {
	key := Key(area)
	return &Folder{
		store: store, key: key, lease: store.Lease(key),
		area: newArea(area), limits: standardLimits, watch: watcher.subscribe(area.Dir),
	}
}

// Look gives what differs from the last look, by path, even from one that an earlier process stored. The first of all
// gives nothing. Every content that it names is in the store when it returns. After an error, the next look gives
// what this one would have.
func (f *Folder) Look(ctx context.Context) ([]checkpoint.Delta, error) {
	deltas, err := f.look(ctx)
	if err != nil {
		f.watch.reset()
		return nil, fmt.Errorf("looking at %s: %w", f.area.root, err)
	}
	return deltas, nil
}

func (f *Folder) look(ctx context.Context) ([]checkpoint.Delta, error) {
	began := time.Now()
	if err := f.load(ctx, began); err != nil {
		return nil, err
	}
	if f.area.isExcepted() || !f.complete && f.store.ReadOnly() {
		return nil, nil
	}
	review := !f.reviewAt.IsZero() && !began.Before(f.reviewAt) && !f.store.ReadOnly()
	named := f.watch.take()
	named.all = named.all || review
	root, err := os.Lstat(f.area.root)
	if named.isEmpty() && f.complete && f.rootIsUnmoved(root, err) {
		return nil, nil
	}
	s := newScan(f, began, review)
	defer s.close()
	if err := s.run(ctx, named); err != nil {
		return nil, errors.Join(err, f.salvage(ctx, s))
	}
	var deltas []checkpoint.Delta
	if f.complete {
		deltas = s.draft.deltas(f.area)
	}
	f.adopt(s.draft)
	_, f.complete = f.known.listings[header]
	f.root, f.stirred = root, !named.all
	f.planReview(s)
	return deltas, nil
}

// rootIsUnmoved covers what no watch in the area reports: a change to one of the folders above it.
func (f *Folder) rootIsUnmoved(now fs.FileInfo, err error) bool {
	if err != nil {
		return checkpoint.IsAbsent(err) && len(f.known.listings[header].entries()) == 0
	}
	return os.SameFile(now, f.root) && f.known.listings[top] != nil
}

func (f *Folder) planReview(s *scan) {
	if s.review {
		f.reviewAt = time.Time{}
	}
	switch {
	case s.rulesChanged && f.known.hasGap(checkpoint.Ignored):
		f.reviewAt = s.began
	case f.reviewAt.IsZero() && s.noRoomFor.Load() > 0:
		f.reviewAt = time.Now().Add(retryAfter)
	}
}

// Doubt makes the next look visit everything. The kernel does not report a write through a hard link that was made
// since the last look and is gone or lies elsewhere, nor one to a mapped file that is still open.
func (f *Folder) Doubt() { f.watch.doubt() }

// Stirred reports whether anything has happened in the folder since the last look that visited everything.
func (f *Folder) Stirred() bool { return f.stirred }

// Size is the number of entries that it has in memory.
func (f *Folder) Size() int {
	if f.known == nil {
		return 0
	}
	return f.known.used.entries
}

// Close frees its memory and its watches.
func (f *Folder) Close() {
	f.watch.close()
	f.known, f.unsaved = nil, nil
}
