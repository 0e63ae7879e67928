package enforce

import (
	"context"
	"time"
)

const (
	// renewEvery leaves a renewal a third of a view's life.
	renewEvery = 2 * maxAge / 3
	// The loops that renew tick together, and take a view as new that the other has just read.
	sameTick = 50 * time.Millisecond
	// A call is expected for this long after a run's last request, while its model thinks.
	thinkingTime = time.Minute
	// Calls outside a turn have no end that is told.
	turnlessTime = 15 * time.Second
)

// renewAll reads the surroundings of some runs before they are too old, so that no call waits for that.
func renewAll(ctx context.Context, runs []*run) {
	notBefore := time.Now().Add(-sameTick)
	for _, r := range runs {
		r.renew(ctx, notBefore)
	}
}

// renewSoon needs the lock. It works while the model thinks about its first step.
func (r *run) renewSoon(ctx context.Context) {
	r.startOver()
	r.tasks.Go(func() { r.renew(ctx, time.Time{}) })
}

// renew takes the lock itself. It passes over errors, which the next call meets again.
func (r *run) renew(ctx context.Context, notBefore time.Time) {
	r.mu.Lock()
	expected := r.expectsCall(ctx)
	if !expected && r.around.view != nil {
		r.around = unread() // it would keep an old view in memory
	}
	earlier, of := r.around, r.standing()
	if r.changed.After(notBefore) {
		notBefore = r.changed
	}
	r.mu.Unlock()
	if !expected {
		return
	}
	fresh, err := r.gather(ctx, of, notBefore)
	if err != nil {
		return
	}
	fresh.view.gitFilesOf(fresh.files.Folder) // for the next call that writes
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.around == earlier {
		r.settle(fresh)
	}
}

func (r *run) expectsCall(ctx context.Context) bool {
	patience := thinkingTime
	if r.Run.RunID == "" {
		patience = turnlessTime
	}
	if !r.begun() || r.settled || !r.Run.EndedAt.IsZero() || time.Since(r.active) > patience {
		return false
	}
	card, err := r.card(ctx)
	if err == nil {
		r.noteCard(card)
	}
	return err == nil
}
