package cell

import (
	"context"
	"slices"
	"time"

	"github.com/remit/remit/internal/input"
)

const (
	watchEvery = 200 * time.Millisecond
	// A file that is being saved is absent or cut short for a moment, so a loss must last this long.
	settleTime  = 300 * time.Millisecond
	settleEvery = 75 * time.Millisecond
)

// ending says why a command must end, in words that follow "because".
type ending string

func (e ending) Error() string { return string(e) }

// pause reports whether the context has lasted that long.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// watchWalls returns once the command must end, or with the context.
func (r running) watchWalls(ctx context.Context) error {
	var lostSince time.Time
	for wait := watchEvery; pause(ctx, wait); {
		r.cell.markInUse()
		asked := time.Now()
		why := r.loss(ctx)
		switch {
		case why == "":
			lostSince, wait = time.Time{}, watchEvery
		case lostSince.IsZero():
			lostSince, wait = asked, settleEvery
		case asked.Sub(lostSince) >= settleTime:
			return why
		}
	}
	return nil
}

// watchDisk is [running.watchWalls] for what no mount can keep out.
func (r running) watchDisk(ctx context.Context) error {
	for pause(ctx, watchEvery) {
		if path := r.layout.Breached(); path != "" {
			return ending(path + ", which is kept from this agent, has appeared or been replaced. Run it again")
		}
	}
	return nil
}

// loss does not quote an error, which may be about a file that the agent cannot read.
func (r running) loss(ctx context.Context) ending {
	now, err := r.cmd.Walls(context.WithoutCancel(ctx)) // other commands may share the answer
	switch {
	case err != nil:
		return ending("it can no longer tell what the agent may touch. `" + r.cell.state.Shell().Remit("grants") +
			"` shows the fault")
	case now.Problem != "":
		return ending(now.Problem)
	}
	return lost(r.has.Walls, now)
}

// lost names something of the host's that the earlier walls gave, and the present ones do not.
func lost(before, now input.Walls) ending {
	if before.Network && !now.Network {
		return "the agent may no longer use the network"
	}
	if slices.Equal(before.Mounts, now.Mounts) {
		return ""
	}
	// Honest work makes checkouts and skills, whose guards hold from the next command.
	both := [2][]input.Mount{withoutGuards(before.Mounts), withoutGuards(now.Mounts)}
	had, has := reachOf(both[0]), reachOf(both[1])
	// Access changes only where a mount begins.
	for _, mount := range slices.Concat(both[0], both[1]) {
		old, present := had.over(mount.Path), has.over(mount.Path)
		switch {
		case !showsHost(old):
		case old.Kind == input.MountSystem && present.Access != input.MountHidden: // as when resolv.conf is relinked
		case !showsHost(present):
			return ending("the agent may no longer read " + mount.Path)
		case old.Access == input.MountWrite && present.Access != input.MountWrite:
			return ending("the agent may no longer write " + mount.Path)
		}
	}
	return ""
}

func withoutGuards(mounts []input.Mount) []input.Mount {
	return slices.DeleteFunc(slices.Clone(mounts), func(mount input.Mount) bool {
		return mount.Kind == input.MountGit || mount.Kind == input.MountProvided
	})
}
