// Package checkout tells which Git checkout a folder belongs to, and where its metadata leads.
// go-git opens the checkout and reads its config and submodules; the rest is what go-git misses.
// It runs no Git and trusts nothing that it reads, because a worker can write the folder.
package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/remit/remit/internal/hostpath"
)

// Facts is what was seen of one folder.
type Facts struct {
	// Root is the nearest folder, from this one up, whose .git Git accepts: a valid directory or
	// any gitfile. An empty or invalid .git directory is passed over, and so is a bare repository,
	// which is no checkout. It is empty when there is none.
	Root string
	// Nearest is the nearest folder in which .git exists at all, following symlinks. This is the
	// one that OpenClaw goes by: it refuses a folder below it even where Root is empty.
	Nearest string
	// DotGit is the folder's own .git by lstat: "none", "directory", "file", "symlink" or "other".
	DotGit string
	// Pointers are the places to which a real .git directory leads, and the folder itself if it is
	// a bare repository. One that stays inside the folder is followed further, and no other.
	Pointers []Pointer
	// HardLink is a file of the metadata that has a second name, as after a local clone, or empty.
	HardLink string
	// Programs are the hooks, settings and scripts by which the host would run a program, without their values.
	Programs []string
	// Problem says what could not be read or parsed, or which limit was passed. The other facts
	// may then be incomplete.
	Problem string
}

// Pointer is one way in which Git metadata names another place.
type Pointer struct {
	Via    string // such as ".git/commondir" or "core.worktree in .git/config"
	Target string // absolute and free of symlinks; need not exist
}

// Inspect gathers the facts about a canonical folder, which need not exist.
func Inspect(dir string) Facts { return User{}.Inspect(dir) }

// Inspect also names the hooks in the folder that the user's own settings make Git run.
func (u User) Inspect(dir string) Facts {
	s := newScan(dir)
	facts := u.inspect(s)
	if facts.DotGit != "none" {
		s.setupScript()
		for _, trigger := range u.settingsFor(dir).triggers {
			if hostpath.Contains(dir, trigger.Path) {
				s.program(trigger.What + " in " + s.name(trigger.Path))
			}
		}
	}
	facts.Pointers, facts.HardLink, facts.Programs, facts.Problem = s.pointers, s.hardLink, s.programs, s.problem
	return facts
}

func (u User) inspect(s *scan) Facts {
	dir := s.dir
	s.home = u.Home
	facts := Facts{DotGit: s.kind(filepath.Join(dir, ".git"))}
	facts.Root, facts.Nearest = s.discover()
	if facts.DotGit == "directory" {
		s.ownCheckout(facts.Root)
	}
	// An ordinary workspace may hold anything under the name HEAD, so an error here means "no".
	if bare, _ := isRepository(dir); bare {
		s.repository(dir)
	}
	return facts
}

// ownCheckout scans the folder's .git directory, and holds go-git's root against the one that
// Git's rules give. A root further up needs no second opinion, since the folder is then nested.
func (s *scan) ownCheckout(root string) {
	gitDir := filepath.Join(s.dir, ".git")
	s.repository(gitDir)
	switch opened, err := s.workTree(gitDir, s.dir); {
	case err != nil && root == s.dir:
		s.fail(gitDir, disagreement(err))
	case root == "" && opened != root:
		s.fail(gitDir, errors.New("is a repository to go-git, but not to Git"))
	}
}

func (s *scan) kind(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		s.fail(path, err)
		return "none"
	case info.IsDir():
		return "directory"
	case info.Mode().IsRegular():
		return "file"
	case info.Mode()&fs.ModeSymlink != 0:
		return "symlink"
	}
	return "other"
}

func (s *scan) discover() (root, nearest string) {
	for dir := s.dir; ; dir = filepath.Dir(dir) {
		dotGit := filepath.Join(dir, ".git")
		if info, err := os.Stat(dotGit); err == nil {
			if nearest == "" {
				nearest = dir
			}
			// Git stops at a gitfile even when it is broken.
			if info.Mode().IsRegular() {
				return dir, nearest
			}
			valid, err := isRepository(dotGit)
			if valid {
				return dir, nearest
			}
			s.fail(dotGit, err)
		}
		if dir == filepath.Dir(dir) {
			return "", nearest
		}
	}
}

var validHead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(ref:[ \t\r\n]*refs/|[0-9a-fA-F]{40})`)
})

// isRepository is Git's own test of a metadata directory: a plausible HEAD, with objects and
// refs beside it or in its common directory.
func isRepository(gitDir string) (bool, error) {
	head := filepath.Join(gitDir, "HEAD")
	if link, err := os.Readlink(head); err == nil {
		if !strings.HasPrefix(link, "refs/") {
			return false, nil
		}
	} else {
		text, err := readFile(head)
		if err != nil {
			return false, fmt.Errorf("HEAD: %w", err)
		}
		const gitReads = 255
		if !validHead().MatchString(text[:min(len(text), gitReads)]) {
			return false, nil
		}
	}
	common := gitDir
	if text, err := readFile(filepath.Join(gitDir, "commondir")); err == nil {
		common = from(gitDir, pathIn(text))
	}
	return isDir(from(common, "objects")) && isDir(from(common, "refs")), nil
}
