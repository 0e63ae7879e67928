package folder

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// scan is one look.
type scan struct {
	*Folder
	began   time.Time
	review  bool // whether to ask again why each gap is there
	draft   *draft
	ignores *ignores
	cursors []*cursor // one for each worker; the first also serves what is done in order

	named  marks
	queue  []*visit
	wanted []wanted
	spare  []checkpoint.Named

	rulesChanged bool
	hasNewLink   bool
	noRoomFor    atomic.Int64 // one more than the size of a file that the store has refused, if any
	isStored     bool         // whether the draft has every directory, and the store every content that the draft names
}

const (
	maxWorkers = 8
	// Directories are read side by side in rounds. These bound what one round holds in memory.
	roundDirs, roundEntries = 512, 16_000
)

func newScan(f *Folder, began time.Time, review bool) *scan {
	s := &scan{Folder: f, began: began, review: review, draft: newDraft(f.known)}
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		s.cursors = append(s.cursors, &cursor{area: f.area})
	}
	return s
}

func (s *scan) close() {
	for _, c := range s.cursors {
		c.close()
	}
}

func (s *scan) run(ctx context.Context, named marks) error {
	err := s.pass(ctx, named)
	if err == nil && s.hasNewLink && !named.all {
		// A write to a new hard link is not reported under the file's older name.
		err = s.pass(ctx, marks{all: true})
	}
	return err
}

func (s *scan) pass(ctx context.Context, named marks) error {
	s.named, s.wanted, s.isStored = named, nil, false
	s.ignores = newIgnores(s.area, s.cursors[0], s.known, s.limits.ignored)
	if err := s.visitRoot(ctx); err != nil {
		return err
	}
	// Going level by level gives the room in a very large area to what is nearest its root.
	for len(s.queue) > 0 && ctx.Err() == nil {
		round := s.queue[:s.fetchRound(ctx)]
		s.queue = s.queue[len(round):]
		for _, v := range round {
			if err := s.enter(ctx, v); err != nil {
				return err
			}
		}
		clear(round)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.ignores, s.queue, s.spare = nil, nil, nil // reading needs the memory
	return s.readWanted(ctx)
}

// fetchRound reads the first directories of the queue, and says how many.
func (s *scan) fetchRound(ctx context.Context) int {
	var entries atomic.Int64
	return s.sideBySide(min(len(s.queue), roundDirs), maxWorkers, func(c *cursor, i int) bool {
		s.queue[i].err = s.fetch(ctx, c, s.queue[i])
		return entries.Add(int64(len(s.queue[i].found))) < roundEntries && ctx.Err() == nil
	})
}

// sideBySide starts jobs in order until one returns false, and says how many were done.
func (s *scan) sideBySide(jobs, workers int, do func(c *cursor, job int) bool) int {
	const jobsPerWorker = 4 // fewer are not worth a thread's waking
	var next atomic.Int64
	var stop atomic.Bool
	work := func(c *cursor) {
		for !stop.Load() {
			job := int(next.Add(1)) - 1
			if job >= jobs || !do(c, job) {
				stop.Store(true)
			}
		}
	}
	var group sync.WaitGroup
	for _, c := range s.cursors[1:max(1, min(workers, len(s.cursors), jobs/jobsPerWorker))] {
		group.Go(func() { work(c) })
	}
	work(s.cursors[0])
	group.Wait()
	return min(int(next.Load()), jobs)
}

// room is how many more entries a directory may have than it had. New folders get only half of the reserve, so that
// they cannot crowd those that are covered.
func (s *scan) room(v *visit, isCovered bool) int {
	limit, reserve := s.limits.area.entries, s.limits.area.withReserve().entries
	if isCovered {
		limit = reserve
	} else if s.complete && !v.unfollowed {
		limit = (limit + reserve) / 2
	}
	return max(0, limit-s.draft.entries) / weight(v.dir)
}
