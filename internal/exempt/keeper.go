package exempt

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/exemptions"
	"github.com/remit/remit/internal/store/grants"
)

// refreshEvery covers what no file shows: a failure that has passed, and the expiry of the last path in never.
// Until then, an agent that is not bound is only asked about in vain.
const refreshEvery = 15 * time.Second

// Keeper follows the changes that people make to the grants and to the config's agents. Its zero value is ready, and
// it is safe for concurrent use.
type Keeper struct {
	mu        sync.Mutex
	refreshed time.Time
	seen      map[string]store.Stamp // the files that the answer rests on, as they were before they were read
}

// Check calls [Refresh] if that may be needed, and otherwise costs a few calls of stat.
func (k *Keeper) Check(ctx context.Context, where statedir.Location) error {
	state, err := statedir.Locate(where)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	granted, stored := grants.Path(state), exemptions.Path(state)
	now := map[string]store.Stamp{granted: store.StampOf(granted), stored: store.StampOf(stored)}
	if now[granted] == (store.Stamp{}) && now[stored] == (store.Stamp{}) {
		return nil
	}
	for path := range k.seen {
		now[path] = store.StampOf(path)
	}
	if maps.Equal(now, k.seen) && time.Since(k.refreshed) < refreshEvery {
		return nil
	}
	k.seen, k.refreshed = now, time.Now()
	inst, err := openclaw.Open(ctx, where, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	k.follow(state.ConfigPath)
	if inst.Config != nil {
		k.follow(inst.Config.Files...)
	}
	return Refresh(ctx, inst)
}

// follow gives a new file no stamp, since it may have changed after it was read. The next check then reads it again.
func (k *Keeper) follow(paths ...string) {
	for _, path := range paths {
		if _, known := k.seen[path]; !known {
			k.seen[path] = store.Stamp{}
		}
	}
}
