package checkout

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5"

	"github.com/remit/remit/internal/hostpath"
)

// workTree scans the submodules of a working tree. It gives the root as go-git has it, or why
// go-git does not open the checkout.
func (s *scan) workTree(gitDir, tree string) (root string, err error) {
	opened, err := s.open(gitDir, tree)
	if err != nil {
		return "", err
	}
	if s.first("working tree of "+gitDir, tree) {
		s.submodules(opened, gitDir)
	}
	return opened.Filesystem.Root(), nil
}

func (s *scan) submodules(opened *git.Worktree, gitDir string) {
	tree := opened.Filesystem.Root()
	var declared git.Submodules
	s.fail(filepath.Join(tree, ".gitmodules"), parsing(func() (err error) {
		declared, err = opened.Submodules()
		return err
	}))
	paths := s.gitlinks(gitDir)
	for _, submodule := range declared {
		paths[submodule.Config().Path] = true
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		s.innerCheckout(from(tree, "./"+path))
	}
}

// innerCheckout follows the .git of a submodule or a linked worktree, if it has one.
func (s *scan) innerCheckout(folder string) {
	dotGit := from(folder, ".git")
	if _, err := os.Lstat(dotGit); err != nil || s.problem != "" {
		s.fail(dotGit, err)
		return
	}
	tree, inside := s.reach(folder)
	if !inside {
		s.point(s.name(filepath.Clean(dotGit)), dotGit)
		return
	}
	if tree == s.dir || !s.first("checkout", tree) {
		return
	}
	gitDir := filepath.Join(tree, ".git")
	via := s.name(gitDir)
	if s.kind(gitDir) == "symlink" {
		gitDir, inside = s.point("symlink "+via, gitDir)
		if !inside {
			return
		}
	}
	if !isDir(gitDir) {
		text, _ := s.read(gitDir)
		named, ok := gitfileTarget(tree, text)
		if !ok {
			return // Git stops at it.
		}
		gitDir, inside = s.point(via, named)
		if !inside {
			return
		}
	}
	s.repository(gitDir)
	s.innerTree(gitDir, tree)
}

// innerTree is workTree for a checkout that may be a leftover, which Git would not open either.
func (s *scan) innerTree(gitDir, tree string) {
	if _, err := s.workTree(gitDir, tree); err != nil {
		if valid, _ := isRepository(gitDir); valid {
			s.fail(gitDir, disagreement(err))
		}
	}
}

func disagreement(err error) error {
	return fmt.Errorf("is a repository to Git, but go-git does not open it: %s", err.Error())
}

func gitfileTarget(tree, text string) (path string, ok bool) {
	path, ok = strings.CutPrefix(text, "gitdir: ")
	return from(tree, pathIn(path)), ok
}

// pathIn gives the path that a pointer file holds.
func pathIn(text string) string {
	path, _, _ := strings.Cut(strings.TrimRight(text, "\r\n"), "\x00")
	return path
}

// linkedWorktree scans what a repository keeps for one of its linked worktrees. That the worktree
// itself is elsewhere is no pointer, since its metadata is here.
func (s *scan) linkedWorktree(gitDir string) {
	text, ok := s.read(filepath.Join(gitDir, "gitdir"))
	folder, _ := filepath.Split(from(gitDir, pathIn(text)))
	tree, err := resolve(folder)
	ok = ok && err == nil
	inside := ok && hostpath.Contains(s.dir, tree)
	if ok && !inside && leadsBack(tree, gitDir) {
		s.elsewhere[gitDir] = tree
	}
	s.repository(gitDir)
	if inside {
		s.innerCheckout(tree)
	}
}

// leadsBack confirms a linked worktree by its own gitfile, which a worker cannot write.
func leadsBack(tree, gitDir string) bool {
	text, _ := readFile(filepath.Join(tree, ".git"))
	named, ok := gitfileTarget(tree, text)
	target, err := resolve(named)
	return ok && err == nil && target == gitDir
}

// configuredTree follows core.worktree. The submodules of a linked worktree that lies elsewhere
// name their folders in it, and lead no further than that worktree does.
func (s *scan) configuredTree(via, gitDir, path string) {
	target, _ := s.reach(path)
	for owner, tree := range s.elsewhere {
		if hostpath.Contains(owner, gitDir) && hostpath.Contains(tree, target) {
			return
		}
	}
	if tree, inside := s.point(via, path); inside {
		s.innerTree(gitDir, tree)
		s.innerCheckout(tree)
	}
}
