package runs

import (
	"testing"

	"github.com/remit/remit/internal/checkpoint"
)

// All that an undo makes lacks an inode, so each of its edits would be held against every other.
func TestStatesWithNoInodeAreNoRename(t *testing.T) {
	for inode, want := range map[uint64]int{0: 0, 7: 1} {
		large := checkpoint.State{Kind: checkpoint.File, Gap: checkpoint.TooLarge, Stamp: checkpoint.Stamp{Inode: inode}}
		found := findRenames([]checkpoint.Edit{
			{Delta: checkpoint.Delta{Path: "/a", Before: large}}, {Delta: checkpoint.Delta{Path: "/b", After: large}},
		})
		if len(found.to) != want {
			t.Errorf("with inode %d: got %v", inode, found.to)
		}
	}
}
