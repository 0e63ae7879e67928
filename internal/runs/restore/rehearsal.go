package restore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
)

// rehearsal is the hands of a plan. It changes no folder.
type rehearsal struct {
	store *checkpoint.Store
	// keeper stores what would be displaced. It is nil if the plan is only shown.
	keeper *checkpoint.Batch
	// draft is the name of the temporary files that an interrupted undo may have left.
	draft string
}

func (r rehearsal) swap(ctx context.Context, n *node) error {
	if err := mayChangeIn(n.parent); err != nil {
		return err
	}
	if n.source != nil {
		if err := mayChangeIn(n.source.parent); err != nil {
			return err
		}
	}
	if err := r.mayDisplace(ctx, n); err != nil {
		return err
	}
	n.now = n.goal
	if n.source != nil {
		n.now, n.source.now = n.source.now, checkpoint.State{}
	}
	return nil
}

func (r rehearsal) setMode(n *node) error {
	made := !n.found.IsFolder() && n.now.IsFolder() && n.source == nil
	if !made && !mayChmod(n.now) {
		return errPermission
	}
	n.now.Mode = n.goal.Mode
	return nil
}

func mayChmod(state checkpoint.State) bool {
	return os.Geteuid() == 0 || int(state.UID) == os.Geteuid()
}

// mayChangeIn plans to open a read-only folder of this user's.
func mayChangeIn(folder *node) error {
	closed := folder.now.Mode&ownersAccess != ownersAccess
	if errors.Is(folder.shut, fs.ErrPermission) && closed && mayChmod(folder.now) {
		folder.opened = true
		return nil
	}
	return folder.shut
}

func (r rehearsal) mayDisplace(ctx context.Context, n *node) error {
	switch {
	case n.now.Kind == checkpoint.Absent:
		return nil
	case n.now.IsFolder():
		return r.wouldBeEmpty(n)
	case n.stray && !hasOtherNames(n.seenAt):
		return errStray
	case !n.now.IsRead():
		return wouldLose(n.now)
	case r.keeper == nil || r.store.Has(ctx, n.now.Content):
		return nil
	}
	folder, err := openDirOf(n.seenAt)
	if err != nil {
		return err
	}
	defer folder.close()
	switch kept := r.keeper.CaptureAt(folder.file, n.name()); {
	case !kept.Same(n.now):
		return errChanged
	case kept.Gap != 0:
		return wouldLose(kept)
	}
	return nil
}

func (r rehearsal) wouldBeEmpty(n *node) error {
	folder, err := openDir(n.seenAt)
	if err != nil {
		return err
	}
	defer folder.close()
	names, err := folder.names()
	if err != nil {
		return err
	}
	gone := map[string]bool{r.draft: true}
	for _, kid := range n.kids {
		gone[kid.name()] = kid.now.Kind == checkpoint.Absent
		names = append(names, kid.name()) // it may be about to come back
	}
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return !gone[name] }):
		return nil
	case n.edit != nil && isOpaque(n.edit.After):
		return wouldLose(n.edit.After)
	}
	return errOccupied
}
