package hook

import (
	"cmp"
	"sync"
	"time"
)

// patience is how long a question waits for the ends before it. With a first checkpoint's time, it must stay below
// what the plugin allows an answer.
const patience = 2 * time.Second

// sequence keeps a run's requests from overtaking the end of one of its calls, or its own. The plugin can then tell
// an end at once, and need not wait for the answer.
type sequence struct {
	mu   sync.Mutex
	last map[string]chan struct{} // by run; closed once its latest end has been dealt with
}

// place must be called in the order of the lines. It gives what to call before and after the work.
func (s *sequence) place(asked request) (await, done func()) {
	run := cmp.Or(asked.Run.RunID, asked.Run.SessionKey)
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.last[run]
	if asked.Ask != askCalled && asked.Ask != askEnd {
		return func() { awaitBriefly(earlier) }, func() {}
	}
	own := make(chan struct{})
	if s.last == nil {
		s.last = map[string]chan struct{}{}
	}
	s.last[run] = own
	await = func() {
		if earlier != nil {
			<-earlier
		}
	}
	return await, func() {
		close(own)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.last[run] == own {
			delete(s.last, run)
		}
	}
}

func awaitBriefly(earlier <-chan struct{}) {
	if earlier == nil {
		return
	}
	select {
	case <-earlier:
	case <-time.After(patience):
	}
}
