// Package hostpath makes paths on the host comparable, as OpenClaw does before it judges them.
// An answer holds for the moment at which it was given: a symlink can change afterwards.
package hostpath

import (
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// Canon cleans an absolute path, resolves the symlinks of its deepest existing ancestor and
// appends the rest. A ".." is removed before any symlink is read. A path through a dangling or
// looping symlink is only cleaned, and so is one that is not absolute on this system. Where the
// file system ignores letter case, the part that exists is spelt as it is stored.
func Canon(abs string) string {
	path := filepath.Clean(abs)
	if !filepath.IsAbs(path) {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return storedCase(resolved)
	}
	end := existingPrefix(path)
	resolved, err := filepath.EvalSymlinks(path[:end])
	if err != nil {
		return path
	}
	return filepath.Join(storedCase(resolved), path[end:])
}

// existingPrefix is the length of the deepest ancestor that lstat finds. It searches from the
// root, so that a long path that does not exist costs no more than a short one.
func existingPrefix(path string) int {
	found := min(len(filepath.VolumeName(path))+1, len(path))
	for end := found + 1; end <= len(path); end++ {
		if end < len(path) && path[end] != filepath.Separator {
			continue
		}
		if _, err := os.Lstat(path[:end]); err != nil {
			break
		}
		found = end
	}
	return found
}

// Exists reports whether anything can be found at a path. A link counts, wherever it leads.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Contains reports whether child is parent or lies below it. Both must be clean; they are
// compared by whole segments, in their letter case.
func Contains(parent, child string) bool {
	rest, ok := strings.CutPrefix(child, parent)
	return ok && parent != "" && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(parent, separator))
}

// ContainsSlashed is [Contains] for paths that are spelt with slashes on every system, as the policy's are.
func ContainsSlashed(parent, child string) bool {
	rest, ok := strings.CutPrefix(child, strings.TrimSuffix(parent, "/"))
	return ok && parent != "" && (rest == "" || rest[0] == '/')
}
