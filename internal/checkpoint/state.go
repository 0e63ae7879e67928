// Package checkpoint keeps what files were before a run changed them, and which run that was. It has one private
// database, in which each content is stored once, by its hash.
package checkpoint

import (
	"crypto/sha256"
	"io/fs"
	"time"
)

// ID is the SHA-256 of a file's content, or of a link's target. It is never shown, as it would give
// away a short secret.
type ID [sha256.Size]byte

// Kind says what is at a path. Its values are stored.
type Kind uint8

// The last three have no content, and stand for all that lies in them.
const (
	Absent Kind = iota
	File
	Link
	Folder
	LeftOut    // a folder that is not looked into
	Repository // a folder named .git
	Special    // a pipe, a socket or a device
)

// Gap says why a content was not kept. Its values are stored.
type Gap uint8

// The zero value is for one that was kept, or has nothing to keep.
const (
	TooLarge   Gap = iota + 1 // past [MaxFileBytes]
	Ignored                   // Git ignores it, and it is large
	Unreadable                // this user may not read it
	NoRoom                    // the store or the disk was full
	TooMany                   // its folder has more files than are followed
)

// State is what one path held at one moment. Its zero value is for nothing.
type State struct {
	Kind     Kind
	Gap      Gap
	Mode     fs.FileMode // the permissions, with the setuid, setgid and sticky bits
	UID, GID uint32
	Stamp    Stamp
	Content  ID // zero if it was not read
}

// Stamp is what the file system says of a file. The times are Unix nanoseconds.
type Stamp struct {
	Inode             uint64
	Size              int64
	Modified, Touched int64 // the second is the inode's, which no program can set
}

// Same reports whether nothing that counts differs. A file that was not read goes by its stamp.
func (s State) Same(other State) bool {
	switch {
	case s.IsFolder() && other.IsFolder():
		return s.Mode == other.Mode
	case s.Kind != other.Kind || s.Mode != other.Mode:
		return false
	case s.Kind != File && s.Kind != Link:
		return true
	case s.IsRead() && other.IsRead():
		return s.Content == other.Content
	}
	return s.Stamp == other.Stamp
}

// SameFile is true for what a rename or a change of mode leaves of anything but a folder.
func (s State) SameFile(other State) bool {
	bothRead := s.IsRead() && other.IsRead()
	if s.Kind == Absent || s.Kind != other.Kind || s.IsFolder() || bothRead && s.Content != other.Content {
		return false
	}
	a, b := s.Stamp, other.Stamp
	return a.Inode == b.Inode && a.Size == b.Size && a.Modified == b.Modified
}

// IsStill reports whether this is the very file or folder that had an earlier state. A new folder often gets the inode
// of one that has just been removed, which its birth gives away. That is 0 if it is not known.
func (s State) IsStill(then State, born int64) bool {
	if s.IsFolder() && then.IsFolder() {
		return s.Stamp.Inode == then.Stamp.Inode && born <= then.Stamp.Touched
	}
	return s.SameFile(then)
}

// IsFolder is true whether or not it is looked into.
func (s State) IsFolder() bool { return s.Kind == Folder || s.Kind == LeftOut || s.Kind == Repository }

// IsClosed is true for a folder that is not looked into.
func (s State) IsClosed() bool { return s.IsFolder() && s.Kind != Folder }

// IsRead reports whether its content's id is known, whether or not that content is kept.
func (s State) IsRead() bool { return s.Content != ID{} }

// ChmodBits gives a mode as chmod takes it.
func ChmodBits(mode fs.FileMode) uint32 {
	bits := uint32(mode.Perm())
	for i, special := range []fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if mode&special != 0 {
			bits |= 0o1000 << i
		}
	}
	return bits
}

// Delta is a difference at one path.
type Delta struct {
	Path          string // canonical and absolute, in the host's own spelling
	Before, After State
	// At is no earlier than the change. It is the file's own time, or for one that is gone that of the folder above.
	At time.Time
}

// FolderCameOrWent is true only for one that is looked into, whose files have differences of their own.
func (d Delta) FolderCameOrWent() bool {
	before, after := d.Before.Kind, d.After.Kind
	return before == Absent && after == Folder || before == Folder && after == Absent
}

// The values of [Edit.By].
const (
	ByTool       = "tool"       // a file tool named the path
	ByCommand    = "command"    // it changed while a call that could write there went on
	ByBackground = "background" // it changed while a process that such a call had left was alive
	ByUndo       = "undo"
)

// Edit is a change that is put down to a run. A path has several in one run if something else changed it between them.
type Edit struct {
	Delta
	By string
	// Also names the other runs that could have made it.
	Also []string
	// Unsure is true if nobody watched when it came, so that it may be anyone's.
	Unsure bool
}

// Move is a change to a reference of Git's that is put down to a run.
type Move struct {
	Repository string // the checkout's top folder
	Ref        string // such as refs/heads/main, or HEAD
	From, To   string // empty where there was none
	Also       []string
}
