package runs

import (
	"math"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
)

// renames are what an undo moves back, and so needs no content of.
type renames struct {
	to      map[string]string // by the old path
	arrived map[string]bool
}

// findRenames takes edits by path. As in an undo, only a path's last counts.
func findRenames(edits []checkpoint.Edit) renames {
	var last []*checkpoint.Edit
	holders := map[uint64][]*checkpoint.Edit{}
	for i := range edits {
		if edit := &edits[i]; i+1 == len(edits) || edits[i+1].Path != edit.Path {
			last = append(last, edit)
			if edit.After.Stamp.Inode != 0 { // what is absent has none, nor has what an undo made
				holders[edit.After.Stamp.Inode] = append(holders[edit.After.Stamp.Inode], edit)
			}
		}
	}
	found := renames{map[string]string{}, map[string]bool{}}
	for _, old := range last {
		for _, holder := range holders[old.Before.Stamp.Inode] {
			unkept := old.Before.WhyNotKept() != "" || holder.After.WhyNotKept() != ""
			if unkept && !found.arrived[holder.Path] && !hostpath.Contains(holder.Path, old.Path) &&
				isRenamed(old.Before, holder) {
				found.to[old.Path], found.arrived[holder.Path] = holder.Path, true
				break
			}
		}
	}
	found.dropCircles()
	return found
}

// isRenamed asks what the undo will. No checkpoint has a folder's birth, so that comes from the disk.
func isRenamed(before checkpoint.State, holder *checkpoint.Edit) bool {
	var born int64
	if before.IsFolder() && before.Stamp.Modified != holder.After.Stamp.Modified {
		born = math.MaxInt64 // with neither its old time nor a birth, it may as well be new
		if at := checkout.TimesOf(holder.Path).Born; !at.IsZero() {
			born = at.UnixNano()
		}
	}
	return holder.After.IsStill(before, born)
}

// dropCircles leaves out what has swapped names, since none of that can go back first.
func (r renames) dropCircles() {
	for start := range r.to {
		at := r.to[start]
		for at != "" && at != start {
			at = r.to[at]
		}
		for at != "" {
			next := r.to[at]
			delete(r.to, at)
			delete(r.arrived, at)
			at = next
		}
	}
}

// whyLost goes by both sides, since an undo removes nothing that it could not put back.
func (r renames) whyLost(edit checkpoint.Edit) string {
	if edit.Before.IsFolder() && edit.After.IsFolder() {
		return ""
	}
	if why := edit.Before.WhyNotKept(); why != "" && r.to[edit.Path] == "" {
		return why
	}
	if r.arrived[edit.Path] {
		return ""
	}
	return edit.After.WhyNotKept()
}
