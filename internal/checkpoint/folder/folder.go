// Package folder tells what has changed in a folder since the last look at it, and keeps what its files hold.
package folder

import (
	"context"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
)

// Watcher has the kernel say which files were touched, where it can, so that a look need not visit the others.
// It is safe for concurrent use. With a nil one, every look visits all.
type Watcher struct{}

// NewWatcher never fails.
func NewWatcher() *Watcher { return &Watcher{} }

// Close ends all watches.
func (w *Watcher) Close() {}

// Folder is one area. It is not safe for concurrent use, but different folders may be looked at together.
type Folder struct{}

// Key is the same for equal areas.
func Key(area checkout.Area) string { return area.Dir }

// Open reads nothing yet. The area may be a file, or absent. Its exceptions are never opened.
func Open(store *checkpoint.Store, watcher *Watcher, area checkout.Area) *Folder { return &Folder{} }

// Look gives what differs from the last look, by path, even from one that an earlier process stored. The first of all
// gives nothing. Every content that it names is in the store when it returns. After an error, the next look gives
// what this one would have.
func (f *Folder) Look(ctx context.Context) ([]checkpoint.Delta, error) { return nil, nil }

// Unsaved gives the listings that have changed since it was last called, for [checkpoint.Store.Record].
func (f *Folder) Unsaved() []checkpoint.Listing { return nil }

// Repositories gives the folders that had a .git of any kind at the last look.
func (f *Folder) Repositories() []string { return nil }

// Omitted is a file or a tree whose content is not kept.
type Omitted struct {
	Path string
	checkpoint.State
}

// Omitted gives those of the last look, by path. It does not have repositories' own folders.
func (f *Folder) Omitted() []Omitted { return nil }

// Close frees its memory and its watches.
func (f *Folder) Close() {}

// TouchedIn reports whether anything in a tree that was left out was last touched at such a time. It reads no file,
// follows no link, and is not sure if it met its limit first.
func TouchedIn(ctx context.Context, tree string, at func(time.Time) bool) (touched, sure bool) {
	return false, false
}
