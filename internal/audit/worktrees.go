package audit

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/input"
)

const worktreePrefix = "wb-"

func (r *review) gatherWorktrees() {
	found := map[string]bool{}
	for _, path := range slices.Concat(r.keptWorktrees(), r.registeredWorktrees()) {
		if info, err := os.Stat(path); err == nil && info.IsDir() && strings.HasPrefix(filepath.Base(path), worktreePrefix) {
			found[r.look.Canon(path)] = true
		}
	}
	if len(found) == 0 {
		return
	}
	owners := map[string]input.AuditWorktree{}
	for _, card := range r.cards {
		owners[worktreeName(card.ID)] = input.AuditWorktree{Card: card.ID, CardStatus: card.Status}
	}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		worktree := owners[filepath.Base(path)]
		worktree.Path = path
		r.facts.Worktrees = append(r.facts.Worktrees, worktree)
	}
}

// keptWorktrees lists the folders where OpenClaw keeps worktrees.
func (r *review) keptWorktrees() (paths []string) {
	roots := []string{r.inst.State.Path("worktrees")}
	var configured string
	if r.inst.Config != nil && r.inst.Config.Decode(&configured, "worktreeRoot") == nil && configured != "" {
		roots = append(roots, r.inst.State.Resolve(configured))
	}
	for _, root := range roots {
		for _, repository := range r.folders(root) {
			if strings.HasPrefix(filepath.Base(repository), worktreePrefix) {
				paths = append(paths, repository)
			} else {
				paths = append(paths, r.folders(repository)...)
			}
		}
	}
	return paths
}

// registeredWorktrees lists those that the workspaces' repositories know of.
func (r *review) registeredWorktrees() (paths []string) {
	for _, agent := range r.facts.Agents {
		for _, entry := range r.folders(filepath.Join(agent.Workspace.Path, ".git", "worktrees")) {
			if dotGit := readPointer(filepath.Join(entry, "gitdir")); filepath.IsAbs(dotGit) {
				paths = append(paths, filepath.Dir(dotGit))
			} else if dotGit != "" {
				paths = append(paths, filepath.Dir(filepath.Join(entry, dotGit)))
			}
		}
	}
	return paths
}

func (r *review) folders(parent string) []string {
	if info, err := os.Stat(parent); err == nil && !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(parent)
	if errors.Is(err, fs.ErrPermission) {
		r.missed("worktrees: %v", err)
	}
	var paths []string
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(parent, entry.Name()))
		}
	}
	return paths
}

// readPointer reads a file that holds one path. A worker can write there, so a pipe or a huge file is passed over.
func readPointer(path string) string {
	const maxPath = 32 << 10
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxPath {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

func worktreeName(cardID string) string {
	const maxName = 64
	words := strings.FieldsFunc(strings.ToLower(cardID), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := worktreePrefix + strings.Join(words, "-")
	return strings.TrimSuffix(name[:min(len(name), maxName)], "-")
}
