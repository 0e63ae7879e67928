// Package sandbox reports facts about the host on which OpenClaw confines its workers: canonical
// paths, Git checkouts, and the container that a session would get beside the one that is there.
//
// Start with [Describe]. Nothing here decides or changes anything, and no environment value is
// ever returned. A fact holds when it is gathered: a path or a container can change afterwards.
// What the examples show stays compatible, and so do JSON keys.
package sandbox

import (
	"fmt"
	"path/filepath"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
)

// Canonical gives the form in which OpenClaw compares a path: absolute, cleaned, and with the
// symlinks of its deepest existing ancestor resolved. The path need not exist.
func Canonical(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return hostpath.Canon(abs), nil
}

// Git is what Git metadata says about a folder.
type Git struct {
	// Root is the checkout to which the folder belongs, or empty.
	Root string `json:"root"`
	// DotGit is the folder's own .git: "none", "directory", "file", "symlink" or "other".
	DotGit string `json:"dotGit"`
	// Pointers are the places, inside the folder or not, to which its .git directory leads, or
	// the folder itself if it is a bare repository.
	Pointers []GitPointer `json:"pointers"`
}

// GitPointer is one way in which Git metadata names another place.
type GitPointer struct {
	Via    string `json:"via"` // for people, such as "core.worktree in .git/config"
	Target string `json:"target"`
}

// InspectGit reads the Git metadata of a folder, which need not exist, without running Git.
// Metadata that cannot be read or parsed, or is unreasonably large, is an error.
func InspectGit(dir string) (Git, error) {
	dir, err := Canonical(dir)
	if err != nil {
		return Git{}, err
	}
	facts := checkout.Inspect(dir)
	if facts.Problem != "" {
		return Git{}, fmt.Errorf("the Git metadata of %s: %s", dir, facts.Problem)
	}
	git := Git{Root: facts.Root, DotGit: facts.DotGit, Pointers: []GitPointer{}}
	for _, pointer := range facts.Pointers {
		git.Pointers = append(git.Pointers, GitPointer(pointer))
	}
	return git, nil
}
