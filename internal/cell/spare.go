package cell

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/input"
)

const (
	spareLife = time.Minute
	maxSpares = 8
)

// spares holds those of all sessions, since each is two idle processes. A new one ends the oldest.
var spares, _ = lru.NewWithEvict(maxSpares, func(_ *spare, end context.CancelFunc) { end() }) // the size is above 0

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
	if c.life.Err() != nil || c.spare != nil || walls.Problem != "" {
		return
	}
	s := &spare{wanted: make(chan *bwrap.Layout, 1), answer: make(chan *bwrap.Sandbox, 1)}
	c.spare = s
	life, end := context.WithTimeout(c.life, spareLife)
	spares.Add(s, end)
	c.tasks.Go(func() {
		unused := s.keep(life, walls)
		spares.Remove(s)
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
