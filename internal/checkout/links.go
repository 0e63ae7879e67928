package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitFolders are searched for symlinks in full. Any other folder of a repository belongs to a
// tool, such as lfs, that may keep a vast tree there, and only its own entries are looked at.
var gitFolders = []string{"objects", "refs", "reftable", "logs", "info", "hooks", "worktrees"}

// repositoryLinks records the symlinks of a metadata directory, and scans its submodules.
func (s *scan) repositoryLinks(gitDir string) {
	for _, sub := range s.list(gitDir) {
		switch {
		case sub.name == "modules":
			s.modules(sub.path, maxDepth)
		case slices.Contains(gitFolders, sub.name):
			s.links(sub.path, maxDepth)
		default:
			s.list(sub.path)
		}
	}
}

// links records every symlink below a folder.
func (s *scan) links(dir string, depthLeft int) {
	if s.descend("links", dir, depthLeft) {
		for _, sub := range s.list(dir) {
			s.links(sub.path, depthLeft-1)
		}
	}
}

// modules finds the submodules' repositories, whose names can hold slashes.
func (s *scan) modules(dir string, depthLeft int) {
	if !s.descend("modules", dir, depthLeft) {
		return
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err == nil {
		s.repository(dir)
		return
	}
	for _, sub := range s.list(dir) {
		s.modules(sub.path, depthLeft-1)
	}
}

func (s *scan) descend(role, dir string, depthLeft int) bool {
	if depthLeft == 0 {
		s.fail(dir, fmt.Errorf("folders are nested more than %d deep", maxDepth))
	}
	return s.first(role, dir)
}

// subfolder is an entry of a folder, with the place inside the inspected folder where it lies.
type subfolder struct{ name, path string }

// list records a folder's symlinks and returns its subfolders, linked ones included.
func (s *scan) list(dir string) []subfolder {
	var folders []subfolder
	for _, entry := range s.readDir(dir) {
		path := filepath.Join(dir, entry.Name())
		if !entry.IsDir() {
			target, inside := s.point("symlink "+s.name(path), path)
			if !inside || !isDir(target) {
				continue
			}
			path = target
		}
		folders = append(folders, subfolder{strings.ToLower(entry.Name()), path})
	}
	return folders
}

// readDir gives a folder's subfolders and symlinks, by name.
func (s *scan) readDir(dir string) []fs.DirEntry {
	if s.problem != "" {
		return nil
	}
	file, err := open(dir)
	if err != nil {
		s.fail(dir, err)
		return nil
	}
	defer file.Close()
	var kept []fs.DirEntry
	for err == nil {
		var batch []fs.DirEntry
		batch, err = file.ReadDir(1024)
		for _, entry := range batch {
			// A Windows junction is "irregular".
			if entry.Type()&(fs.ModeDir|fs.ModeSymlink|fs.ModeIrregular) != 0 {
				kept = append(kept, entry)
			}
		}
		if s.entries += len(batch); s.entries > maxEntries {
			err = fmt.Errorf("more than %d files in the metadata; run git gc", maxEntries)
		}
	}
	if !errors.Is(err, io.EOF) {
		s.fail(dir, err)
		return nil
	}
	slices.SortFunc(kept, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return kept
}
