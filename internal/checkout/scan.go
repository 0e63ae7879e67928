package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/hostpath"
)

// scan collects the pointers of one folder. It stops at its first problem.
type scan struct {
	dir      string
	pointers []Pointer
	problem  string

	seen                     map[visit]bool
	entries, bytes, followed int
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
	s.problem = fmt.Sprintf("%s: %v", s.name(path), err)
}

// name gives a path as the user knows it, from the inspected folder.
func (s *scan) name(path string) string {
	if rel, err := filepath.Rel(s.dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// reach resolves a path and says whether it may be read, which only one inside the folder may.
func (s *scan) reach(path string) (target string, inside bool) {
	target, err := resolve(path)
	s.fail(path, err)
	return target, s.problem == "" && hostpath.Contains(s.dir, target)
}

// point records that via leads to path, and says whether to follow it.
func (s *scan) point(via, path string) (target string, inside bool) {
	if s.problem != "" {
		return "", false
	}
	target, err := resolve(path)
	if s.followed++; s.followed > maxPointers {
		err = fmt.Errorf("more than %d pointers in the metadata", maxPointers)
	}
	if err != nil {
		s.fail(via, err)
		return "", false
	}
	if s.first(via, target) {
		s.pointers = append(s.pointers, Pointer{Via: via, Target: target})
	}
	return target, hostpath.Contains(s.dir, target)
}

// read gives a file's text; ok is false when it is absent, outside the folder or unreadable.
func (s *scan) read(path string) (text string, ok bool) {
	target, inside := s.reach(path)
	if !inside {
		return "", false
	}
	text, err := readFile(target)
	if s.bytes += len(text); s.bytes > maxTotalBytes {
		err = fmt.Errorf("more than %d MiB of config and pointer files", maxTotalBytes>>20)
	}
	s.fail(path, err)
	return text, err == nil
}

// repository scans a metadata directory that lies inside the folder.
func (s *scan) repository(gitDir string) {
	if !s.first("repository", gitDir) {
		return
	}
	s.repositoryLinks(gitDir)
	s.configs(gitDir, gitDir)
	if objects, inside := s.reach(filepath.Join(gitDir, "objects")); inside {
		s.alternates(objects)
	}
	file := filepath.Join(gitDir, "commondir")
	if text, ok := s.read(file); ok {
		if common, inside := s.point(s.name(file), from(gitDir, strings.TrimRight(text, "\r\n"))); inside {
			s.configs(common, gitDir)
			s.repository(common)
		}
	}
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
