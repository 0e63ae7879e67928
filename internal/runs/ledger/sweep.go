package ledger

import (
	"context"
	"time"

	"github.com/remit/remit/internal/store/record"
)

// Seen is what the last look at a run's folders has shown.
type Seen struct {
	Repositories []string
	LeftOut      []string // the trees that are not looked into
	Whole        bool     // every folder has been looked at
}

// Sweep comes at the end of a run whose commands could write in those spans. It finds the files that they changed with
// no word from the kernel, as through a hard link, by the files' own times.
func (l *Ledger) Sweep(ctx context.Context, commands Call, spans []record.Span) Seen {
	w := l.NewWindow(commands)
	l.mu.Lock()
	w.spans, w.from = spans, time.Now()
	l.mu.Unlock()
	seen := Seen{Whole: true}
	for _, p := range w.places {
		looked := p.source.(*tree)
		p.mu.Lock()
		stirred := looked.Stirred()
		if stirred {
			looked.Doubt()
		}
		p.mu.Unlock()
		if stirred && l.lookAt(ctx, p) != nil {
			seen.Whole = false
		}
		p.mu.Lock()
		seen.add(looked)
		p.mu.Unlock()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.leave(w)
	return seen
}

func (s *Seen) add(looked *tree) {
	if looked.refs == nil {
		s.Whole = false
		return
	}
	s.Repositories = append(s.Repositories, looked.repositories()...)
	for _, omitted := range looked.Omitted() {
		if omitted.IsFolder() {
			s.LeftOut = append(s.LeftOut, omitted.Path)
		}
	}
}
