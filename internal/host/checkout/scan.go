package checkout

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	format "github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/remit/remit/internal/hostpath"
)

// scan collects the facts of one folder. It stops at its first problem.
type scan struct {
	dir      string // nothing outside it is read, unless programsOnly is set
	tree     string // where a relative core.hooksPath begins
	home     string
	pointers []Pointer
	programs []string
	triggers []Trigger
	hardLink string
	problem  string

	// What decides what runs: configs, folders of hooks, and single programs.
	configFiles, hookFolders, scripts []string
	// A scan for programs goes on after a problem, and keeps the first in unread.
	programsOnly bool
	unread       string
	// The objects and references hold no program, and can be a hundred thousand files.
	skipsData bool

	// By metadata directory: its config, its index files, and its linked worktree if that is outside the folder.
	settings  map[string]*format.Config
	indexes   map[string][]string
	elsewhere map[string]string

	seen                               map[visit]bool
	entries, bytes, followed, sections int
	indexBytes                         int64
}

func newScan(dir string) *scan {
	return &scan{
		dir: dir, tree: dir, seen: map[visit]bool{},
		settings: map[string]*format.Config{}, indexes: map[string][]string{}, elsewhere: map[string]string{},
	}
}

// visit is a path in one role, so that cycles end.
type visit struct{ role, path string }

func (s *scan) first(role, path string) bool {
	key := visit{role, path}
	if s.problem != "" || s.seen[key] {
		return false
	}
	s.seen[key] = true
	return true
}

// fail records an error. A file that is not there is none.
func (s *scan) fail(path string, err error) {
	if err == nil || absent(err) || s.problem != "" {
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	problem := fmt.Sprintf("%s: %v", s.name(path), err)
	s.unread = cmp.Or(s.unread, problem)
	if !s.programsOnly || s.bytes > maxTotalBytes || s.followed > maxPointers || s.sections > maxSections {
		s.problem = problem
	}
}

func (s *scan) mayRead(target string) bool { return s.programsOnly || hostpath.Contains(s.dir, target) }

// name gives a path as the user knows it, from the inspected folder.
func (s *scan) name(path string) string {
	if rel, err := filepath.Rel(s.dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// reach resolves a path and says whether it may be read, which only one inside the folder may.
func (s *scan) reach(path string) (target string, inside bool) {
	if s.isResolved(path) {
		return filepath.Clean(path), s.problem == ""
	}
	target, err := resolve(path)
	s.fail(path, err)
	return target, s.problem == "" && err == nil && s.mayRead(target)
}

// isResolved spares most paths a look at each of their folders: one that was listed has no symlink in it.
func (s *scan) isResolved(path string) bool {
	folder, name := filepath.Split(path)
	if name == ".." || !s.seen[visit{"listed", strings.TrimSuffix(folder, string(filepath.Separator))}] {
		return false
	}
	info, err := os.Lstat(path)
	return absent(err) || err == nil && (info.IsDir() || info.Mode().IsRegular())
}

// point records that via leads to path, and says whether to follow it.
func (s *scan) point(via, path string) (target string, inside bool) {
	if s.problem != "" {
		return "", false
	}
	target, err := resolve(path)
	s.followed++
	if s.followed > maxPointers {
		err = fmt.Errorf("more than %d pointers in the metadata", maxPointers)
	}
	if err != nil {
		s.fail(via, err)
		return "", false
	}
	if s.first(via, target) {
		s.pointers = append(s.pointers, Pointer{Via: via, Target: target})
	}
	return target, s.mayRead(target)
}

// read gives a file's text; ok is false when it is absent, outside the folder or unreadable.
func (s *scan) read(path string) (text string, ok bool) {
	text, err := s.load(path)
	if !errors.Is(err, errOutside) {
		s.fail(path, err)
	}
	return text, err == nil
}

func (s *scan) load(path string) (string, error) {
	if _, err := os.Lstat(path); absent(err) {
		return "", fs.ErrNotExist
	}
	target, inside := s.reach(path)
	if !inside {
		return "", errOutside
	}
	text, err := readFile(target)
	s.bytes += len(text)
	if s.bytes > maxTotalBytes {
		return "", fmt.Errorf("more than %d MiB of config and pointer files", maxTotalBytes>>20)
	}
	return text, err
}

// repository scans a metadata directory that lies inside the folder.
func (s *scan) repository(gitDir string) {
	if !s.first("repository", gitDir) {
		return
	}
	var folders []subfolder
	folders, s.indexes[gitDir] = s.list(gitDir, isIndex)
	file := filepath.Join(gitDir, "commondir")
	if text, ok := s.read(file); ok {
		if common, inside := s.point(s.name(file), from(gitDir, pathIn(text))); inside {
			s.repository(common)
			s.settings[gitDir] = s.settings[common]
			// Git ignores the shared core.worktree in a linked worktree, and all else is the same for both.
			if filepath.Dir(gitDir) != filepath.Join(common, "worktrees") {
				s.configs(common, gitDir)
			}
		}
	}
	s.configs(gitDir, gitDir)
	s.metadataFolders(folders)
	if objects, inside := s.reach(filepath.Join(gitDir, "objects")); inside {
		s.alternates(objects)
	}
}

func isIndex(name string) bool {
	return strings.EqualFold(name, "index") || strings.HasPrefix(strings.ToLower(name), "sharedindex.")
}

// alternates follows the object stores that one store borrows from.
func (s *scan) alternates(objects string) {
	if !s.first("objects", objects) {
		return
	}
	file := filepath.Join(objects, "info", "alternates")
	text, _ := s.read(file)
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		path, err := unquote(line)
		if err != nil {
			s.fail(file, err)
			return
		}
		if store, inside := s.point(s.name(file), from(objects, path)); inside {
			s.links(store, maxDepth)
			s.alternates(store)
		}
	}
}

// unquote reads an entry that may be quoted as in C. Git has readings of its own for broken
// quoting and for the escapes that only Go knows; those are refused rather than imitated.
func unquote(entry string) (string, error) {
	if entry[0] != '"' {
		return entry, nil
	}
	escapes := strings.ReplaceAll(entry, `\\`, "")
	goOnly := strings.Contains(escapes, `\x`) || strings.Contains(strings.ToLower(escapes), `\u`)
	path, err := strconv.Unquote(entry)
	if err != nil || goOnly || strings.ContainsRune(path, '\uFFFD') {
		return "", errors.New("an entry is badly quoted")
	}
	return path, nil
}
