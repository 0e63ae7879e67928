package checkout

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	format "github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
)

// The search for checkouts runs before each command, so its cost must not grow with the folders.
const (
	maxGuardedCheckouts = 50
	maxSearchedEntries  = 1500
	maxEntriesOfFolder  = 300
	maxSearchedFolders  = 40
	maxSearchDepth      = 4
)

// MadeInsideConfig is in the config of each repository that a confined command makes. No command can add it to another,
// whose config is read-only.
const MadeInsideConfig = "[remit]\n\tconfined = true\n"

// Guards gives what a confined command must not change in the checkouts at and below some canonical folders: true
// for a folder of hooks, and false for anything else. Each is named as Git would open it and as where that leads.
func (u User) Guards(roots []string) map[string]bool {
	found := guards{user: u, roots: roots, paths: map[string]bool{}}
	for _, root := range roots {
		found.checkout(root, true)
	}
	guarded := 0
	for _, tree := range found.checkoutsBelow() {
		if guarded < maxGuardedCheckouts && found.checkout(tree, false) {
			guarded++
		}
	}
	return found.paths
}

type guards struct {
	user  User
	roots []string
	paths map[string]bool
}

// checkout reports whether it guarded one. A repository or a worktree that a command made could have been given any
// hook at that time, so guarding it would only keep the agent from configuring and removing it.
func (g guards) checkout(tree string, isRoot bool) bool {
	s := g.user.programScan(tree)
	dotGit := filepath.Join(tree, ".git")
	if !s.checkout(tree) {
		return denied(dotGit) && g.closed(tree)
	}
	named := s.behind(dotGit)
	if denied(filepath.Join(named, "config")) && g.closed(named) {
		g.paths[tree] = false // nothing tells which of its files the config names
	}
	gitDir, _ := resolve(named) // one that leads nowhere has no settings
	// A command can add a commondir to any repository, a config to a worktree's metadata, and a .git to a bare repository.
	linked := gitDir != dotGit && filepath.Base(filepath.Dir(gitDir)) == "worktrees"
	bare, _ := isRepository(tree)
	madeInside := !linked && !bare && isMarked(s.settings[gitDir])
	if !isRoot && (madeInside || linked) {
		return false
	}
	for _, folder := range slices.Concat(s.hookFolders, g.user.settingsFor(tree).hookFolders) {
		g.add(folder, true)
	}
	if madeInside {
		return true
	}
	for _, file := range slices.Concat(s.configFiles, s.scripts, []string{filepath.Join(gitDir, "commondir")}) {
		g.add(file, false)
	}
	if gitDir != dotGit && hostpath.Exists(dotGit) {
		g.add(dotGit, false)
	}
	g.worktreesElsewhere(s, gitDir)
	return true
}

func isMarked(settings *format.Config) bool {
	return settings != nil && settings.HasSection("remit") && settings.Section("remit").Option("confined") == "true"
}

// closed guards the whole of a folder that cannot be searched, unless it is another user's. A command could otherwise
// take the permissions from a folder, and the next give them back to reach the checkouts in it.
func (g guards) closed(dir string) bool {
	if info, err := os.Lstat(dir); err == nil {
		if owner, _, _ := fileowner.IDs(info); owner != os.Geteuid() {
			return false
		}
	}
	g.paths[filepath.Clean(dir)] = false
	return true
}

// worktreesElsewhere guards the pointers by which a worktree that no command can reach finds its hooks.
func (g guards) worktreesElsewhere(s *scan, gitDir string) {
	for _, entry := range g.firstEntries(filepath.Join(gitDir, "worktrees"), maxGuardedCheckouts) {
		own := filepath.Join(gitDir, "worktrees", entry.Name())
		if denied(filepath.Join(own, "gitdir")) {
			g.closed(own)
		}
		text, _ := s.read(filepath.Join(own, "gitdir"))
		pointer := from(own, pathIn(text))
		inside := func(root string) bool { return strings.HasPrefix(pointer, root+string(filepath.Separator)) }
		if text != "" && hostpath.Exists(pointer) && !slices.ContainsFunc(g.roots, inside) {
			g.add(filepath.Join(own, "gitdir"), false)
			g.add(filepath.Join(own, "commondir"), false)
		}
	}
}

// add leaves out the programs in a guarded folder, since each mount takes time.
func (g guards) add(path string, isFolder bool) {
	parent, _ := resolve(filepath.Dir(path))
	target, _ := resolve(path)
	for _, name := range []string{filepath.Join(parent, filepath.Base(path)), target} {
		if filepath.IsAbs(name) && parent != "" && !g.paths[filepath.Dir(name)] {
			g.paths[name] = isFolder
		}
	}
}

// checkoutsBelow gives the nearest first. It passes over the folders in which tools keep their own.
func (g guards) checkoutsBelow() (trees []string) {
	seen := map[string]bool{}
	level, entries, folders := g.roots, maxSearchedEntries, maxSearchedFolders
	for range maxSearchDepth {
		next := map[string]bool{}
		for _, dir := range level[:min(len(level), folders)] {
			listed := g.firstEntries(dir, min(entries, maxEntriesOfFolder))
			entries, folders = entries-len(listed), folders-1
			for _, entry := range listed {
				inner := filepath.Join(dir, entry.Name())
				if entry.IsDir() && !seen[inner] && entry.Name() != ".git" && entry.Name() != "node_modules" {
					seen[inner], next[inner] = true, true
				}
			}
		}
		level = slices.Sorted(maps.Keys(next))
		for _, dir := range level {
			_, err := os.Lstat(filepath.Join(dir, ".git"))
			switch {
			case errors.Is(err, fs.ErrPermission):
				g.closed(dir)
			case err == nil && !slices.Contains(g.roots, dir):
				trees = append(trees, dir)
			}
		}
		level = slices.DeleteFunc(level, func(dir string) bool { return strings.HasPrefix(filepath.Base(dir), ".") })
	}
	return trees
}

func (g guards) firstEntries(dir string, most int) []os.DirEntry {
	if most <= 0 {
		return nil
	}
	file, err := open(dir)
	if errors.Is(err, fs.ErrPermission) {
		g.closed(dir)
	}
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(most) // a file has none
	return entries
}

func denied(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrPermission)
}
