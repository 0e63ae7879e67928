package restore

import (
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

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
		return n.found.IsRead() && !inodes[n.found.Stamp.Inode] && !contents[n.found.Content]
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
