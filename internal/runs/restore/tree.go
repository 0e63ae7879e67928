package restore

import (
	"context"
	"iter"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
)

// node is a path that has an edit, or a folder on the way to one.
type node struct {
	path   string
	parent *node
	kids   []*node

	edit  *checkpoint.Edit // the run's last
	first *checkpoint.Edit // its first, if that is another
	// begun is what this undo has done to the path already, before a kill or in an earlier round.
	begun *checkpoint.Edit

	seenAt string // where it lies until a folder above it has been moved back
	found  checkpoint.State
	born   int64 // when it was made, or 0 if that is not known
	hidden error // why it could not be looked at
	shut   error // why a folder takes no change

	back         bool  // it is as it was before the edit
	free         bool  // it is as the run left it, and may be restored
	inPlace      bool  // a file that cannot be written anew needs only its mode
	stray        bool  // a file that the run moved in, of which there may be no other copy
	source, dest *node // the other end of a move back
	goal         checkpoint.State
	problem      error

	now      checkpoint.State
	progress progress
	opened   bool // a folder that has to be made writable for a while
}

func (n *node) name() string { return filepath.Base(n.path) }

// all yields a node and those below it, each folder before what it holds.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, kid := range n.kids {
		if !kid.visit(yield) {
			return false
		}
	}
	return true
}

// grow gives the tree of a run's edits and of those that its undo has made, from the root of the file system.
func grow(edits, begun []checkpoint.Edit) *node {
	const top = string(filepath.Separator)
	root := &node{path: top, seenAt: top, found: checkpoint.State{Kind: checkpoint.Folder}}
	nodes := map[string]*node{}
	var at func(path string) *node
	at = func(path string) *node {
		above := filepath.Dir(path)
		if above == path {
			return root
		}
		if nodes[path] == nil {
			n := &node{path: path, parent: at(above)}
			nodes[path], n.parent.kids = n, append(n.parent.kids, n)
		}
		return nodes[path]
	}
	for i := range edits {
		n := at(edits[i].Path)
		if n.first == nil {
			n.first = n.edit
		}
		n.edit = &edits[i]
	}
	for i := range begun {
		at(begun[i].Path).begun = &begun[i]
	}
	return root
}

// lookBelow finds what lies below a node now. Nothing lies below a link.
func (n *node) lookBelow(ctx context.Context) error {
	if len(n.kids) == 0 {
		return nil
	}
	for _, kid := range n.kids {
		kid.found, kid.hidden, kid.seenAt = checkpoint.State{}, n.hidden, kid.path
		if n.seenAt != n.path {
			kid.seenAt = filepath.Join(n.seenAt, kid.name())
		}
	}
	if n.found.IsFolder() && n.hidden == nil {
		n.lookInside(ctx)
		n.hideTwins()
	}
	for _, kid := range n.kids {
		if err := kid.lookBelow(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (n *node) lookInside(ctx context.Context) {
	folder, err := openDir(n.seenAt)
	if err != nil {
		for _, kid := range n.kids {
			kid.hidden = err
		}
		return
	}
	defer folder.close()
	n.shut = folder.writable()
	for _, kid := range n.kids {
		if ctx.Err() != nil {
			return
		}
		kid.found, kid.hidden = folder.read(kid.name())
		if kid.edit != nil && (kid.found.IsFolder() || kid.isNewFile()) {
			kid.born = folder.born(kid.name())
		}
	}
}

// isNewFile is true for a file or a link that is not the one which the path had before the edit.
func (n *node) isNewFile() bool {
	return n.found.IsRead() && n.found.Stamp.Inode != n.edit.Before.Stamp.Inode
}

// hideTwins finds two spellings of one name, of which one would seem to be back and the other would be removed.
func (n *node) hideTwins() {
	byInode := map[uint64]*node{}
	for _, kid := range n.kids {
		if kid.found.Kind == checkpoint.Absent {
			continue
		}
		if twin := byInode[kid.found.Stamp.Inode]; twin != nil && strings.EqualFold(twin.path, kid.path) {
			twin.hidden, kid.hidden = errTwoNames, errTwoNames
		}
		byInode[kid.found.Stamp.Inode] = kid
	}
}

// isOpaque is true for a folder of whose files there is no record.
func isOpaque(state checkpoint.State) bool {
	return state.IsClosed() || state.IsFolder() && state.Gap != 0
}

// holds reports whether the very file or folder that had that state is at the node.
func (n *node) holds(then checkpoint.State) bool { return n.found.IsStill(then, n.born) }

// ownersAccess is what a folder is given while the undo works in it.
const ownersAccess = 0o700

// isOpened reports whether a folder is another with its owner's access added.
func isOpened(now, was checkpoint.State) bool {
	return now.IsFolder() && was.IsFolder() && now.Mode == was.Mode|ownersAccess
}
