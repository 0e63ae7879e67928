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

	"github.com/remit/remit/internal/hostpath"
)

// metadataFolders scans the folders of a metadata directory. One that is not Git's belongs to a
// tool, such as lfs, that may keep a vast tree there, and only its own entries are looked at.
func (s *scan) metadataFolders(folders []subfolder) {
	for _, sub := range folders {
		switch sub.name {
		case "objects", "refs", "reftable", "logs", "info":
			s.links(sub.path, maxDepth)
		case "hooks":
			s.hooks(sub.path)
		case "modules":
			s.modules(sub.path, maxDepth)
		case "worktrees":
			for _, worktree := range s.subfolders(sub.path) {
				s.linkedWorktree(worktree.path)
			}
		default:
			s.subfolders(sub.path)
		}
	}
}

// links records every symlink and hard link below a folder.
func (s *scan) links(dir string, depthLeft int) {
	if !s.skipsData && s.descend("links", dir, depthLeft) {
		for _, sub := range s.subfolders(dir) {
			s.links(sub.path, depthLeft-1)
		}
	}
}

// modules finds the submodules' repositories, whose names can hold slashes.
func (s *scan) modules(dir string, depthLeft int) {
	if !s.descend("modules", dir, depthLeft) {
		return
	}
	if hostpath.Exists(filepath.Join(dir, "HEAD")) {
		s.repository(dir)
		return
	}
	for _, sub := range s.subfolders(dir) {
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

func (s *scan) subfolders(dir string) []subfolder {
	folders, _ := s.list(dir, func(string) bool { return false })
	return folders
}

// list records the symlinks and hard links of a resolved folder. It returns its subfolders and
// the names of the files that are wanted, linked ones included.
func (s *scan) list(dir string, wanted func(name string) bool) (folders []subfolder, files []string) {
	for _, entry := range s.readDir(dir, wanted) {
		path, folder, inside := filepath.Join(dir, entry.Name()), entry.IsDir(), true
		if entry.Type()&symlinks != 0 {
			path, inside = s.point("symlink "+s.name(path), path)
			folder = inside && isDir(path)
			if inside && !folder {
				s.hardLinked(path)
			}
		}
		if folder {
			folders = append(folders, subfolder{strings.ToLower(entry.Name()), path})
		} else if inside && wanted(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	return folders, files
}

// symlinks includes Windows junctions, which are "irregular".
const symlinks = fs.ModeSymlink | fs.ModeIrregular

// readDir gives a folder's subfolders, symlinks and wanted files, by name.
func (s *scan) readDir(dir string, wanted func(name string) bool) []fs.DirEntry {
	if s.problem != "" {
		return nil
	}
	file, err := open(dir)
	if err != nil {
		s.fail(dir, err)
		return nil
	}
	defer file.Close()
	s.seen[visit{"listed", dir}] = true
	var kept []fs.DirEntry
	for err == nil {
		var batch []fs.DirEntry
		batch, err = file.ReadDir(1024)
		for _, entry := range batch {
			if entry.Type()&(fs.ModeDir|symlinks) != 0 || wanted(entry.Name()) {
				kept = append(kept, entry)
			}
			// Git never reads its sample hooks, which are half the files of a small repository.
			if entry.Type().IsRegular() && !strings.HasSuffix(entry.Name(), ".sample") {
				s.hardLinked(from(dir, entry.Name()))
			}
		}
		s.entries += len(batch)
		if s.entries > maxEntries {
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

// hardLinked notes the first file that has a second name. Nothing tells where that name is.
func (s *scan) hardLinked(path string) {
	if s.hardLink != "" {
		return
	}
	info, err := os.Stat(path)
	s.fail(path, err)
	if _, linked := hostpath.HardLinked(path, info); linked {
		s.hardLink = s.name(path)
	}
}
