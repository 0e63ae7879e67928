package folder

import (
	"os"
	"slices"
	"sync"

	"github.com/remit/remit/internal/hostpath"
)

// Watcher has the kernel say which files were touched, where it can, so that a look need not visit the others.
// It is safe for concurrent use. With a nil one, every look visits all.
type Watcher struct {
	mu            sync.Mutex
	kernel        *kernel // nil if there is none
	limit         int     // of watches; one folder may have half
	watches       map[watchID][]watched
	subscriptions map[*subscription]bool
}

type watchID int32

// watched is a directory as one folder knows it.
type watched struct {
	by  *subscription
	dir string
}

// subscription is one folder's part of a watcher, whose lock guards it. A nil one watches nothing.
type subscription struct {
	watcher *Watcher
	root    string
	watches map[string]watchID // by directory
	mounts  []string           // the mount points in the area
	marks   marks
}

// NewWatcher never fails.
func NewWatcher() *Watcher {
	w := &Watcher{watches: map[watchID][]watched{}, subscriptions: map[*subscription]bool{}}
	w.kernel, w.limit = openKernel()
	return w
}

// Close ends all watches.
func (w *Watcher) Close() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.kernel != nil {
		w.kernel.close()
		w.kernel = nil
	}
}

func (w *Watcher) subscribe(root string) *subscription {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.kernel == nil {
		return nil
	}
	s := &subscription{watcher: w, root: root, watches: map[string]watchID{}, marks: marks{all: true}}
	s.findMounts()
	w.subscriptions[s] = true
	return s
}

// The kernel's part calls the next four while it is drained.

// named is for an entry of a watched directory, or with no name for the directory itself.
func (w *Watcher) named(id watchID, name string) {
	for _, each := range w.watches[id] {
		if name == "" {
			each.by.marks.addDir(each.dir)
		} else {
			each.by.marks.add(each.dir, name, true)
		}
		each.by.marks.trim()
	}
}

func (w *Watcher) ended(id watchID) {
	w.named(id, "")
	for _, each := range w.watches[id] {
		delete(each.by.watches, each.dir)
	}
	delete(w.watches, id)
}

func (w *Watcher) overflowed() {
	for s := range w.subscriptions {
		s.marks.all = true
	}
}

func (w *Watcher) remounted(points []string) {
	for s := range w.subscriptions {
		if slices.ContainsFunc(points, func(point string) bool { return hostpath.Overlap(point, s.root) }) {
			s.marks.all = true
			s.findMounts()
		}
	}
}

func (s *subscription) findMounts() {
	s.mounts = nil
	for _, point := range s.watcher.kernel.mountPoints() {
		inner, inside := relative(s.root, point)
		// A file that is mounted may be written under its other name. A directory has a watch of its own.
		if inside && inner != top && !slices.Contains(s.mounts, inner) {
			s.mounts = append(s.mounts, inner)
		}
	}
}

// locked does nothing without a watch.
func (s *subscription) locked(do func(w *Watcher)) {
	if s == nil {
		return
	}
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	if s.watcher.kernel != nil {
		do(s.watcher)
	}
}

// take gives all that has been touched since it was last called.
func (s *subscription) take() marks {
	taken := marks{all: true}
	s.locked(func(w *Watcher) {
		w.kernel.drain(w)
		for _, point := range s.mounts {
			dir, name := split(point)
			if _, hasWatch := s.watches[point]; !hasWatch {
				s.marks.add(dir, name, false)
			}
		}
		taken, s.marks = s.marks, marks{}
	})
	return taken
}

// follow watches an open directory, and reports whether the same one has been watched at that path since it was read.
// One that gets no watch is visited in each look.
func (s *subscription) follow(dir string, opened *os.File, isLocal bool) (wasWatched bool) {
	s.locked(func(w *Watcher) {
		old, had := s.watches[dir]
		hasRoom := had || len(w.watches) < w.limit && len(s.watches) < w.limit/2
		id, added := watchID(0), false
		if isLocal && hasRoom {
			id, added = w.kernel.watch(opened)
		}
		wasWatched = had && added && id == old
		if wasWatched {
			return
		}
		s.release(dir)
		if !added {
			s.marks.addDir(dir)
			s.marks.trim()
			return
		}
		s.watches[dir] = id
		w.watches[id] = append(w.watches[id], watched{s, dir})
	})
	return wasWatched
}

func (s *subscription) release(dir string) {
	id, had := s.watches[dir]
	if !had {
		return
	}
	w := s.watcher
	delete(s.watches, dir)
	w.watches[id] = slices.DeleteFunc(w.watches[id], func(each watched) bool { return each == watched{s, dir} })
	if len(w.watches[id]) == 0 {
		delete(w.watches, id)
		w.kernel.unwatch(id)
		// Each watch that ends is an event, and many would overflow the queue of all folders.
		if len(s.watches)%1024 == 1023 {
			w.kernel.drain(w)
		}
	}
}

func (s *subscription) unfollow(dir string) { s.locked(func(*Watcher) { s.release(dir) }) }

// revisit has the next look visit a directory.
func (s *subscription) revisit(dir string) { s.locked(func(*Watcher) { s.marks.addDir(dir) }) }

// revisitEntry has the next look compare an entry's stamp.
func (s *subscription) revisitEntry(dir, name string) {
	s.locked(func(*Watcher) {
		s.marks.add(dir, name, false)
		s.marks.trim()
	})
}

func (s *subscription) doubt() { s.locked(func(*Watcher) { s.marks.all = true }) }

// reset is for when what was taken has not been dealt with.
func (s *subscription) reset() {
	s.locked(func(*Watcher) {
		for dir := range s.watches {
			s.release(dir)
		}
		s.marks = marks{all: true}
	})
}

func (s *subscription) close() {
	s.reset()
	s.locked(func(w *Watcher) { delete(w.subscriptions, s) })
}
