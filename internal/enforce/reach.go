package enforce

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs/ledger"
)

// The values of [policy.CallDecision.Writes].
const (
	writesFiles    = "files"
	writesAnywhere = "anywhere"
)

// reachOf gives the paths that a call could write, if there are any.
func (r *run) reachOf(ctx context.Context, judged judgement) (reach ledger.Call, writes bool) {
	switch judged.decision.Writes {
	case "":
		return reach, false
	case writesFiles:
		own := canonical(r.state.Path(statedir.RemitDir))
		for _, file := range judged.call.Files {
			if file.Written && file.Opened && !hostpath.ContainsSlashed(own, file.Path) {
				reach.Files = append(reach.Files, filepath.FromSlash(file.Path))
			}
		}
		return reach, len(reach.Files) > 0
	}
	reach = r.commandReach(ctx, judged.decision.Writes == writesAnywhere)
	return reach, reach.Anywhere || len(reach.Areas) > 0
}

// commandReach watches the folders that the session is given by name. The whole host is too much to watch.
func (r *run) commandReach(ctx context.Context, anywhere bool) ledger.Call {
	reach := ledger.Call{Anywhere: anywhere, EndsWithUs: r.around.onKernel && !anywhere}
	reach.Areas = r.around.access.writableAreas(r.state)
	if anywhere && r.folder != "" {
		folder := checkout.Area{Dir: filepath.FromSlash(r.folder)}
		if !slices.ContainsFunc(reach.Areas, func(area checkout.Area) bool { return area.Dir == folder.Dir }) {
			reach.Areas = outermost(append(slices.Clone(reach.Areas), withoutState(folder, r.state)))
		}
	}
	if !r.around.access.Sandboxed || anywhere {
		return reach
	}
	reach.ReadOnly = []string{filepath.Join(r.folder, statedir.SandboxSkills)}
	if walls, _ := r.ownWalls(ctx); walls != nil { // with no walls, no command runs
		for _, mount := range walls.Mounts {
			if mount.Kind == input.MountGit || mount.Kind == input.MountProvided {
				reach.ReadOnly = append(reach.ReadOnly, mount.Path)
			}
		}
	}
	return reach
}

// mounted gives the held paths, with a card's folder as its sandbox really has it.
func (a *sessionAccess) mounted() (paths []input.HeldPath) {
	for _, held := range a.Paths {
		if a.CardMount != "" && (held.Kind == "card_folder" || held.Kind == "card_worktree") {
			if a.CardMount == "none" {
				continue
			}
			held.Writable = a.CardMount == "rw"
		}
		paths = append(paths, held)
	}
	return paths
}

// writableAreas lasts as long as the answer. It is shared, so do not change it.
func (a *sessionAccess) writableAreas(state statedir.State) []checkout.Area {
	a.areasOnce.Do(func() {
		for _, held := range a.mounted() {
			if !held.Writable || held.Path == "/" {
				continue
			}
			area := checkout.Area{Dir: filepath.FromSlash(held.Path)}
			for _, path := range held.Except {
				area.Except = append(area.Except, filepath.FromSlash(path))
			}
			a.areas = append(a.areas, withoutState(area, state))
		}
		a.areas = outermost(a.areas)
	})
	return a.areas
}

// withoutState leaves out what the Gateway and remit write all the time.
func withoutState(area checkout.Area, state statedir.State) checkout.Area {
	for _, dir := range []string{state.Dir, state.Path(statedir.RemitDir)} {
		dir = filepath.FromSlash(canonical(dir))
		if dir != area.Dir && area.Has(dir) {
			area.Except = append(slices.Clip(area.Except), dir)
		}
	}
	return area
}

// outermost leaves out each area that lies in another.
func outermost(areas []checkout.Area) (kept []checkout.Area) {
	slices.SortStableFunc(areas, func(a, b checkout.Area) int { return len(a.Dir) - len(b.Dir) })
	for _, area := range areas {
		if !slices.ContainsFunc(kept, func(outer checkout.Area) bool { return outer.Has(area.Dir) }) {
			kept = append(kept, area)
		}
	}
	return kept
}
