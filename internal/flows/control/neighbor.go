package control

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// errNeighborUnknown asks for the transaction again, once it is known whether a Gateway runs.
// That cannot be found out while this process has the database open.
var errNeighborUnknown = errors.New("not known whether a Gateway runs")

// passingUse is how long another command may keep a database open before it is taken for a Gateway.
const passingUse = 3 * time.Second

// neighbor is what was seen of a running Gateway.
type neighbor struct {
	sign string // empty if none runs
}

func findNeighbor(ctx context.Context, state statedir.State) *neighbor {
	if owner, running := state.LockOwner(); running {
		return &neighbor{owner.String()}
	}
	if statedir.OpenElsewhere(state.Path(state.GuardFile())) {
		return &neighbor{"OpenClaw is running (its guard is held)"}
	}
	watched := append(state.AgentDatabases(), state.Path(statedir.SharedDB))
	for deadline := time.Now().Add(passingUse); ; {
		watched = slices.DeleteFunc(watched, func(path string) bool { return !statedir.OpenElsewhere(path) })
		if len(watched) == 0 {
			return &neighbor{}
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return &neighbor{"OpenClaw seems to be running (another process keeps " + watched[0] + " open)"}
		}
		time.Sleep(time.Millisecond + rand.N(20*time.Millisecond))
	}
}
