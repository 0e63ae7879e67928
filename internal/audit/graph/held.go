package graph

import (
	"iter"
	"slices"

	"github.com/remit/remit/internal/hostpath"
)

// Touches reports whether an entry gives a path, or something inside it.
func Touches(entry HeldPath, path string) bool {
	return hostpath.Overlap(entry.Path, path) && !excepts(entry.Except, path)
}

// excepts reports whether a path is one of a sorted list, or lies inside one.
func excepts(list []string, path string) bool {
	if len(list) == 0 {
		return false
	}
	for folder := range hostpath.Upwards(path) {
		_, found := slices.BinarySearch(list, folder)
		if found {
			return true
		}
	}
	return false
}

// inside reports whether a path is a folder or lies in it. The whole host has every drive.
func inside(folder, path string) bool { return folder == "/" || hostpath.ContainsSlashed(folder, path) }

// ExceptedIn gives those of an entry's exceptions that lie in a folder.
func ExceptedIn(except []string, folder string) (found []string) {
	for _, path := range except {
		if inside(folder, path) {
			found = append(found, path)
		}
	}
	return found
}

// writing asks for a write of all that an entry gives.
func writing(entry HeldPath) HeldPath {
	entry.Writable = true
	return entry
}

// source finds an entry that gives one path to read or to write, and tells what that entry excepts.
type source func(path string, write bool) (except []string, gives bool)

func (s source) covers(wanted HeldPath) bool {
	return s.eachLacking(wanted, func(string) bool { return false })
}

// lacking yields the parts of an entry that the source does not give: the whole of it, or else some exceptions.
func (s source) lacking(wanted HeldPath) iter.Seq[HeldPath] {
	return func(yield func(HeldPath) bool) {
		s.eachLacking(wanted, func(path string) bool {
			part := wanted
			if path != wanted.Path {
				part.Path, part.Stored, part.Except = path, "", ExceptedIn(wanted.Except, path)
			}
			return yield(part)
		})
	}
}

// eachLacking needs only one entry that gives the wanted path, because all that can then be lacking is what that
// entry excepts. It reports whether it came to the end.
func (s source) eachLacking(wanted HeldPath, yield func(path string) bool) bool {
	except, gives := s(wanted.Path, wanted.Writable)
	if !gives {
		return yield(wanted.Path)
	}
	if slices.Equal(except, wanted.Except) {
		return true
	}
	for _, path := range except {
		part := HeldPath{Path: path, Writable: wanted.Writable, Except: wanted.Except}
		if inside(wanted.Path, path) && !excepts(wanted.Except, path) && !s.eachLacking(part, yield) {
			return false
		}
	}
	return true
}

// held is some entries, by their paths. None is covered by those that came before it.
type held map[string][]extent

// extent is how much an entry gives of its path.
type extent struct {
	writable bool
	except   []string
}

func heldBy(list []HeldPath, counts func(HeldPath) bool) held {
	paths := held{}
	for _, given := range list {
		if counts(given) {
			paths.add(given)
		}
	}
	return paths
}

func anyPath(HeldPath) bool { return true }

// add reports whether the entry gives anything new.
func (h held) add(entry HeldPath) bool {
	if h.covers(entry) {
		return false
	}
	h[entry.Path] = append(h[entry.Path], extent{entry.Writable, entry.Except})
	return true
}

func (h held) gives(path string, write bool) (except []string, gives bool) {
	for folder := range hostpath.Upwards(path) {
		for _, own := range slices.Backward(h[folder]) {
			if (own.writable || !write) && !excepts(own.except, path) {
				return own.except, true
			}
		}
	}
	return nil, false
}

func (h held) covers(wanted HeldPath) bool { return source(h.gives).covers(wanted) }

func (h held) lacking(wanted HeldPath) iter.Seq[HeldPath] { return source(h.gives).lacking(wanted) }
