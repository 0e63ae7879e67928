package hook

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/exempt"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const checkEvery = 250 * time.Millisecond

// upkeep tells the plugin who is exempt, ahead of any call, so that the answer is there if remit then breaks.
type upkeep struct {
	listener enforce.Listener
	keeper   exempt.Keeper
	where    atomic.Pointer[statedir.Location] // nil until a Gateway has named it
	warned   sync.Once
}

func (u *upkeep) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkEvery):
			u.check(ctx)
		}
	}
}

func (u *upkeep) check(ctx context.Context) {
	where := u.where.Load()
	if where == nil {
		return
	}
	err := u.keeper.Check(ctx, *where)
	if err != nil && ctx.Err() == nil {
		u.warned.Do(func() {
			u.listener.Problem("who is not bound could not be stored, so every agent's calls need remit: " + err.Error())
		})
	}
}
