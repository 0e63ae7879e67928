package enforce

import (
	"slices"
	"time"

	"github.com/remit/remit/internal/store"
)

const (
	invokedPoll = 25 * time.Millisecond
	// A call outside any turn that has shown no sign after this long is taken to be over.
	invokedTime = 5 * time.Second
)

// endOutsideTurn is for a call whose end OpenClaw does not tell. A file tool is over once its files have changed and
// come to rest. It needs no lock.
func (w *writingCall) endOutsideTurn(last []store.Stamp) {
	r, changed := w.run, false
	for time.Since(w.began) < invokedTime && r.working.Err() == nil && !isClosed(w.settled) {
		time.Sleep(invokedPoll)
		now := w.stamps()
		rests := slices.Equal(now, last)
		if changed && rests {
			break
		}
		last, changed = now, changed || !rests
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.active = time.Now()
	w.end(Call{})
}

func (w *writingCall) stamps() (all []store.Stamp) {
	for _, path := range w.window.Files {
		all = append(all, store.StampOf(path))
	}
	return all
}
