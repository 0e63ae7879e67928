package ledger

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/hostpath"
)

// place is a folder that commands may write, or one path of a file tool. All windows on it share it.
type place struct {
	key, root string
	// The ledger's lock guards these four.
	entries      int
	repositories []string
	users        int
	used         time.Time

	mu     sync.Mutex
	source source
	looked time.Time // when the last look began
}

// source tells what differs from its last look.
type source interface {
	look(context.Context) (differences, error)
	close()
}

type differences struct {
	deltas   []checkpoint.Delta
	moves    []checkpoint.Move
	listings []checkpoint.Listing
	// These are of all that there is now.
	entries      int
	repositories []string
}

// enter gives a window its places. It needs the ledger's lock, as the next three do.
func (l *Ledger) enter(w *Window) {
	l.windows[w] = true
	if w.Run == "" {
		return
	}
	for _, path := range w.Files {
		w.places = append(w.places, l.use("file "+path, path, func() source { return &file{store: l.store, path: path} }))
	}
	for _, area := range w.Areas {
		w.places = append(w.places, l.use(folder.Key(area), area.Dir, func() source { return l.newTree(area) }))
	}
}

func (l *Ledger) use(key, root string, open func() source) *place {
	if l.places[key] == nil {
		l.places[key] = &place{key: key, root: root, source: open()}
	}
	l.places[key].users++
	return l.places[key]
}

func (l *Ledger) leave(w *Window) {
	if l.windows[w] {
		delete(l.windows, w)
		l.release(w.places)
	}
}

func (l *Ledger) release(places []*place) {
	now := time.Now()
	for _, p := range places {
		p.users, p.used = p.users-1, now
		if _, isFile := p.source.(*file); isFile && p.users == 0 {
			delete(l.places, p.key)
		}
	}
}

// lookAt stores what has changed at a place, under the runs that could have done it.
func (l *Ledger) lookAt(ctx context.Context, p *place) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	began := time.Now()
	found, err := p.source.look(ctx)
	if err != nil {
		return err
	}
	entry := checkpoint.Entry{Listings: found.listings}
	if len(found.deltas)+len(found.moves) > 0 {
		entry.Edits, entry.Moves = attribute(found, l.suspects(p, began))
	}
	p.looked = began
	l.mu.Lock()
	p.repositories, p.entries = found.repositories, found.entries
	l.mu.Unlock()
	return l.keep(ctx, entry)
}

// file is one path, with nothing below it.
type file struct {
	store *checkpoint.Store
	path  string
	known bool
	last  checkpoint.State
}

func (f *file) look(ctx context.Context) (found differences, _ error) {
	now := f.store.Capture(ctx, f.path)
	if f.known && !now.Same(f.last) {
		at := time.Now()
		if now.Kind != checkpoint.Absent {
			at = time.Unix(0, now.Stamp.Touched)
		}
		found.deltas = []checkpoint.Delta{{Path: f.path, Before: f.last, After: now, At: at}}
	}
	f.last, f.known = now, true
	return found, nil
}

func (f *file) close() {}

func (p *place) lastState() checkpoint.Named {
	p.mu.Lock()
	defer p.mu.Unlock()
	return checkpoint.Named{Name: p.root, State: p.source.(*file).last}
}

// withMissingFolders adds those that a write would make.
func withMissingFolders(files []string) []string {
	all := slices.Clone(files)
	for _, path := range files {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if hostpath.Exists(dir) {
				break
			}
			all = append(all, dir)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
