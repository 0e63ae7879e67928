package restore

import (
	"context"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/hostpath"
)

// pair finds what was renamed and cannot be restored by its content. It gives the folders to which one goes back.
func (j judge) pair(ctx context.Context, root *node) (folders []*node) {
	sources := map[uint64][]*node{}
	for n := range root.all() {
		if n.free && n.holds(n.edit.After) {
			sources[n.found.Stamp.Inode] = append(sources[n.found.Stamp.Inode], n)
		}
	}
	for dest := range root.all() {
		if !dest.free {
			continue
		}
		before := dest.edit.Before
		for _, source := range sources[before.Stamp.Inode] {
			if hostpath.Contains(source.path, dest.path) || source.dest != nil || !source.holds(before) {
				continue
			}
			after := source.edit.After
			if after.Gap == 0 && !isOpaque(after) && j.canMake(ctx, before) {
				continue
			}
			source.dest, dest.source, source.found.Gap = dest, source, after.Gap
			if before.IsFolder() {
				source.found.Kind = checkpoint.LeftOut // the undo's own record has nothing of its files either
				folders = append(folders, dest)
			}
			break
		}
	}
	return folders
}

// lookThrough judges what lies below the place to which a folder goes back, as it will be after that.
func (j judge) lookThrough(ctx context.Context, dest *node) error {
	if dest.found.IsFolder() && dest.dest == nil {
		return nil // what lies there now has to go first
	}
	moved := &node{path: dest.path, seenAt: dest.source.seenAt, found: dest.source.found, kids: dest.kids}
	if err := moved.lookBelow(ctx); err != nil {
		return err
	}
	dest.shut = moved.shut
	for n := range dest.all() {
		if n.source == nil && n.dest == nil {
			j.compare(n)
		}
	}
	return nil
}

// carryAlong spares what lies in a folder that is moved back.
func (j judge) carryAlong(source *node) {
	for n := range source.all() {
		if n.source != nil || n.dest != nil || n.edit == nil {
			continue
		}
		if n.edit.Before.Kind == checkpoint.Absent {
			n.edit, n.first = nil, nil // it goes along
		} else {
			n.found = checkpoint.State{}
		}
		j.compare(n)
	}
}
