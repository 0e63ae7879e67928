package cell

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/input"
)

const (
	spareLife = time.Minute
	maxSpares = 8
)

// spares counts those of all sessions, since each is two idle processes.
var spares = semaphore.NewWeighted(maxSpares)

// spare is a sandbox that is started before its command is known.
type spare struct {
	wanted chan *bwrap.Layout  // has room for the one request
	answer chan *bwrap.Sandbox // closed if there is none for that layout
}

// Prepare starts a spare sandbox in the background, unless the session has one. The next command takes it only if
// it is just what a new one would be.
func (c *Cell) Prepare(walls input.Walls) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil || c.spare != nil || walls.Problem != "" || !spares.TryAcquire(1) {
		return
	}
	s := &spare{wanted: make(chan *bwrap.Layout, 1), answer: make(chan *bwrap.Sandbox, 1)}
	c.spare = s
	c.tasks.Go(func() {
		defer spares.Release(1)
		unused := s.keep(c.life, walls)
		close(s.answer)
		c.mu.Lock()
		if c.spare == s {
			c.spare = nil
		}
		c.mu.Unlock()
		if unused != nil {
			unused.Close()
		}
	})
}

// keep starts the sandbox, and waits for a command. It reports no failure, which the command meets for itself.
func (s *spare) keep(ctx context.Context, walls input.Walls) (unused *bwrap.Sandbox) {
	layout, err := bwrap.Lay(walls)
	if err != nil || layout.Reserves() { // a placeholder is on the host only while a command runs
		return nil
	}
	sandbox, err := bwrap.Start(ctx, layout)
	if err != nil {
		return nil
	}
	select {
	case wanted := <-s.wanted:
		if wanted.Equal(layout) && !wanted.Reserves() {
			s.answer <- sandbox
			return nil
		}
	case <-ctx.Done():
	case <-time.After(spareLife):
	}
	return sandbox
}

// takeSpare gives nil unless the session has a spare with that layout. It waits for one that is starting.
func (c *Cell) takeSpare(layout *bwrap.Layout) *bwrap.Sandbox {
	c.mu.Lock()
	s := c.spare
	c.spare = nil
	c.mu.Unlock()
	if s == nil {
		return nil
	}
	s.wanted <- layout
	return <-s.answer
}
