package web

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"github.com/remit/remit/internal/openclaw/statedir"
)

const (
	// lookEvery is also how long the files must rest before a change is told, by which time the
	// write that was seen has been committed.
	lookEvery = 200 * time.Millisecond
	// longestBurst is how many looks a change waits for that rest.
	longestBurst = 5
	maxStreams   = 64
)

// changes counts the changes to an installation, by whatever process.
type changes struct {
	state   statedir.State
	epoch   string
	streams *semaphore.Weighted

	mu       sync.Mutex
	revision int
	raised   chan struct{} // closed when the revision goes up
}

func newChanges(state statedir.State) *changes {
	return &changes{
		state: state, epoch: uuid.NewString(), streams: semaphore.NewWeighted(maxStreams), raised: make(chan struct{}),
	}
}

// start takes the first look before it returns, so that no change after the first answer is missed.
func (c *changes) start(ctx context.Context) {
	files := watchedFiles(ctx, c.state)
	go c.watch(ctx, files, files.look())
}

func (c *changes) watch(ctx context.Context, files watched, seen string) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	untold := 0
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := files.look()
		moving := now != seen
		seen = now
		if moving {
			untold++
		}
		switch {
		case untold > 0 && !moving:
			files = watchedFiles(ctx, c.state) // the config may include others now
			seen, untold = files.look(), 0
			c.raise()
		case untold > longestBurst:
			untold = 1 // the end of the burst is told too
			c.raise()
		}
	}
}

func (c *changes) raise() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.revision++
	close(c.raised)
	c.raised = make(chan struct{})
}

func (c *changes) current() (revision int, raised <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.revision, c.raised
}

// stream sends the present revision at once, and then each later one that the reader keeps up with.
// An event names no card: the page reads again.
func (c *changes) stream(w http.ResponseWriter, r *http.Request) {
	if !c.streams.TryAcquire(1) {
		tooMany(w)
		return
	}
	defer c.streams.Release(1)
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, "retry: 1000\n")
	for {
		revision, raised := c.current()
		fmt.Fprintf(w, "data: {\"epoch\":%q,\"revision\":%d}\n\n", c.epoch, revision)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-raised:
		}
	}
}
