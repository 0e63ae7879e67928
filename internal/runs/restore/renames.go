package restore

import (
	"context"
	"time"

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

// clockSlack allows for the coarse clock that dates files.
const clockSlack = time.Second

// spareStrays leaves a file from before the run that no edit accounts for, and a folder that seems added but has such
// files. It was moved from where nothing is recorded, as by "mv .git old; git init", and may be the only copy.
func (j judge) spareStrays(root *node) {
	since := j.began.Add(-clockSlack).UnixNano()
	var old []*node
	for n := range root.all() {
		if n.free && n.dest == nil && n.born != 0 && n.born < since && (n.isNewFile() || !n.edit.Before.IsFolder()) {
			old = append(old, n)
		}
	}
	if len(old) == 0 {
		return
	}
	inodes, contents := map[uint64]bool{}, map[checkpoint.ID]bool{}
	for n := range root.all() {
		if n.edit != nil {
			inodes[n.edit.Before.Stamp.Inode], contents[n.edit.Before.Content] = true, true
		}
	}
	isUnknown := func(n *node) bool {
		return isRead(n.found) && !inodes[n.found.Stamp.Inode] && !contents[n.found.Content]
	}
	for _, top := range old {
		top.stray = isUnknown(top)
		if !top.free || !top.found.IsFolder() {
			continue
		}
		stray := false
		for n := range top.all() {
			stray = stray || isUnknown(n) && n.found.Stamp.Modified < since
		}
		if !stray || inodes[top.found.Stamp.Inode] {
			continue
		}
		top.free, top.problem = false, errStray
		for n := range top.all() {
			if n != top && n.dest == nil && n.source == nil {
				n.edit, n.first, n.free = nil, nil, false // it stays with its folder
			}
		}
	}
}
