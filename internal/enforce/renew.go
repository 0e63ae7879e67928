package enforce

import (
	"context"
	"slices"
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

// With more runs than these, renewing would take much of a processor, so each call reads what it needs. A card's
// verdict takes many times as long as the rest.
const (
	maxRenewedCards = 4
	maxRenewedTurns = 64
)

// renewAll reads the surroundings of the runs that go on before they are too old, so that no call waits for that.
func renewAll(ctx context.Context, runs []*run, most int) {
	notBefore := time.Now().Add(-sameTick)
	var expected []*run
	for _, r := range runs {
		r.mu.Lock()
		if r.expectsCall() {
			expected = append(expected, r)
		}
		r.dropOldView()
		r.mu.Unlock()
	}
	if len(expected) > most {
		return
	}
	for _, r := range expected {
		r.renew(ctx, notBefore)
	}
}

func (e *Enforcer) renewCards(ctx context.Context) {
	renewAll(ctx, slices.DeleteFunc(e.allRuns(), func(r *run) bool { return r.key.turn }), maxRenewedCards)
}

func (r *run) expectsCall() bool {
	if r.Run.RunID == "" {
		return r.begun() && time.Since(r.active) < turnlessTime
	}
	return r.begun() && !r.settled && r.Run.EndedAt.IsZero() && time.Since(r.active) < thinkingTime
}

// dropOldView frees the memory of one that is of no more use.
func (r *run) dropOldView() {
	if old := r.around; old.view != nil && time.Since(old.view.taken) > maxAge {
		r.around = unread()
		r.around.stored = old.stored
	}
}

// renewSoon works while the model thinks about its first step.
func (r *run) renewSoon(ctx context.Context) {
	r.startOver()
	if r.expectsCall() {
		r.tasks.Go(func() { r.renew(ctx, time.Time{}) })
	}
}

// renew takes the lock itself. It passes over errors, which the next call meets again.
func (r *run) renew(ctx context.Context, notBefore time.Time) {
	r.mu.Lock()
	card, err := r.card(ctx)
	if err != nil {
		r.mu.Unlock()
		return
	}
	r.noteCard(card)
	earlier, of := r.around, r.standing()
	if r.changed.After(notBefore) {
		notBefore = r.changed
	}
	r.mu.Unlock()
	fresh, err := r.gather(ctx, of, notBefore)
	if err != nil {
		return
	}
	fresh.view.gitFilesOf(fresh.files.Folder) // for the next call that writes
	if fresh.onKernel {
		_, _ = r.Walls(ctx, r.sandboxOf(of.session, fresh))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.around == earlier {
		r.settle(fresh)
	}
}
