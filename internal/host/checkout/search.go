package checkout

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/hostpath"
)

// Trigger is a hook, a setting or a script by which the host runs a program.
type Trigger struct {
	Path   string `json:"path"` // of the hook, or of the config that has the setting
	What   string `json:"what"`
	Digest string `json:"digest"` // of the hook's content or the setting's value
}

// What cannot be seen may hide any trigger, and so counts as one.
const (
	Unreadable   = "Git metadata that remit cannot read"
	unsearchable = "a folder that remit cannot search"
)

// The triggers that are whole files.
const (
	aHook       = "a hook"
	setupScript = "OpenClaw's setup script"
)

// IsProgram is true of a hook or a script, and false of what is only a part of its file.
func (t Trigger) IsProgram() bool { return t.What == aHook || t.What == setupScript }

// Watch says where someone could leave a trigger.
type Watch struct {
	Dir  string // canonical
	User User
	// Unconfined adds those of the user's settings that lie outside Dir.
	Unconfined bool
	// Others are the further places that could be written. Only their nearest folders are searched, and OnLimit, if
	// there is one, is called when some are left.
	Others  []Area
	OnLimit func()
}

// Area is a canonical folder without some of the paths in it.
type Area struct {
	Dir    string   `json:"dir"`
	Except []string `json:"except,omitempty"`
}

// Has reports whether a canonical path lies in the area.
func (a Area) Has(path string) bool {
	covers := func(top string) bool { return hostpath.Contains(top, path) }
	return covers(a.Dir) && !slices.ContainsFunc(a.Except, covers)
}

// MaxOtherFolders bounds the search of [Watch.Others], since a grant may be a whole home.
const MaxOtherFolders = 10_000

// Search gives the triggers of each repository in the folder, the nearest first. There it has no limit but the context,
// since a limit would be a place to hide one. It opens folders and Git's settings, and no other file.
func (w Watch) Search(ctx context.Context) iter.Seq2[string, []Trigger] {
	return func(yield func(string, []Trigger) bool) {
		if !yield(w.Dir, w.In(w.Dir)) {
			return
		}
		for dir := range RepositoriesIn(ctx, w.Dir, nil) {
			if dir != w.Dir && !yield(dir, w.In(dir)) {
				return
			}
		}
		w.searchOthers(ctx, yield)
	}
}

// RepositoriesIn gives the folders of a tree that may be a repository or hide one, the nearest first. It does not enter
// those that are skipped.
func RepositoriesIn(ctx context.Context, tree string, skipped []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for queue := []string{tree}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
			folders, marked, err := foldersIn(queue[0])
			if (marked || err != nil) && !yield(queue[0]) {
				return
			}
			queue = append(queue, slices.DeleteFunc(folders, func(dir string) bool {
				return slices.Contains(skipped, dir)
			})...)
		}
	}
}

func (w Watch) searchOthers(ctx context.Context, yield func(string, []Trigger) bool) {
	var queue []string
	// Each area is searched from its own top, and not again as a part of another.
	skipped := map[string]bool{w.Dir: true}
	for _, area := range w.Others {
		if !skipped[area.Dir] && !hostpath.Contains(w.Dir, area.Dir) && isDir(area.Dir) {
			queue, skipped[area.Dir] = append(queue, area.Dir), true
		}
	}
	for _, area := range w.Others {
		for _, path := range area.Except {
			skipped[path] = true
		}
	}
	for searched := 0; len(queue) > 0 && searched < MaxOtherFolders && ctx.Err() == nil; searched++ {
		dir := queue[0]
		folders, marked, err := foldersIn(dir)
		if (marked || err != nil) && !yield(dir, w.In(dir)) {
			return
		}
		queue = append(queue[1:], slices.DeleteFunc(folders, func(folder string) bool {
			return skipped[folder] || strings.HasSuffix(filepath.ToSlash(folder), "/.git/objects")
		})...)
	}
	if len(queue) > 0 && w.OnLimit != nil {
		w.OnLimit()
	}
}

// foldersIn also says whether the folder has an entry that marks a repository.
func foldersIn(dir string) (folders []string, marked bool, err error) {
	file, err := open(dir)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	for err == nil {
		var batch []fs.DirEntry
		batch, err = file.ReadDir(1024)
		for _, entry := range batch {
			bare := strings.EqualFold(entry.Name(), "HEAD") && filepath.Base(dir) != ".git"
			marked = marked || bare || strings.EqualFold(entry.Name(), ".git")
			if entry.IsDir() {
				folders = append(folders, filepath.Join(dir, entry.Name()))
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return folders, marked, err
}

// In gives what would run for a command in one folder, wherever its metadata leads.
func (w Watch) In(dir string) []Trigger {
	own := w.User.programScan(dir)
	if isHidden(dir) {
		own.trigger(dir, unsearchable, "")
	}
	if dir == w.Dir {
		own.checkoutsOf(dir)
	} else if !own.checkout(dir) {
		return own.triggers
	}
	found := own.allTriggers(filepath.Join(dir, ".git"))
	for _, trigger := range w.User.settingsFor(dir).allTriggers("") {
		if w.Unconfined || hostpath.Contains(w.Dir, trigger.Path) {
			found = append(found, trigger)
		}
	}
	return found
}

// isHidden is true of a folder that cannot be listed, but in which Git could work.
func isHidden(dir string) bool {
	file, err := open(dir)
	if err == nil {
		_ = file.Close()
		return false
	}
	_, entering := os.Lstat(from(dir, "."))
	return !absent(err) && !errors.Is(entering, fs.ErrPermission)
}

// programScan looks only for what runs, and so follows a pointer out of the folder too.
func (u User) programScan(tree string) *scan {
	s := newScan("")
	s.tree, s.home, s.programsOnly = tree, u.Home, true
	return s
}

// checkoutsOf scans a folder, and the checkout around it if it is none itself.
func (s *scan) checkoutsOf(dir string) {
	s.setupScript()
	s.checkout(dir)
	if root, _ := newScan(dir).discover(); root != "" && root != dir {
		s.checkout(root)
	}
}

// checkout scans a working tree or a bare repository, and says whether the folder is one.
func (s *scan) checkout(tree string) bool {
	dotGit := filepath.Join(tree, ".git")
	_, err := os.Lstat(dotGit)
	bare, _ := isRepository(tree)
	s.tree = tree
	if err == nil {
		s.setupScript()
		s.metadata(s.behind(dotGit))
	}
	if bare {
		s.metadata(tree)
	}
	return err == nil || bare
}

// behind gives the metadata directory that a .git stands for.
func (s *scan) behind(dotGit string) string {
	if isDir(dotGit) {
		return dotGit
	}
	text, _ := s.read(dotGit)
	if named, ok := gitfileTarget(filepath.Dir(dotGit), text); ok {
		return named
	}
	return dotGit
}

func (s *scan) metadata(gitDir string) {
	gitDir, err := resolve(gitDir)
	s.fail(gitDir, err)
	if err != nil || !s.first("metadata", gitDir) {
		return
	}
	s.hooksIn(filepath.Join(gitDir, "hooks"))
	s.configs(gitDir, gitDir)
	if text, ok := s.read(filepath.Join(gitDir, "commondir")); ok {
		s.metadata(from(gitDir, pathIn(text)))
	}
}

// allTriggers adds one for what could not be read, which changes whenever one of the configs does.
// With no name given, it is named after the last of them that exists.
func (s *scan) allTriggers(name string) []Trigger {
	if s.unread == "" {
		return s.triggers
	}
	stamps, last := s.unread, ""
	for _, file := range s.configFiles {
		if info, err := os.Stat(file); err == nil {
			stamps, last = stamps+stamp(file, info), file
		}
	}
	return append(s.triggers, Trigger{cmp.Or(name, last), Unreadable, digest(stamps)})
}

// Files gives the trigger's path, and where that leads.
func (t Trigger) Files() []string {
	target, _ := resolve(t.Path) // with none, the path itself cannot be looked at either
	return slices.Compact([]string{t.Path, target})
}

// Folders gives those on the way from top to the trigger's files.
func (t Trigger) Folders(top string) (folders []string) {
	for _, file := range t.Files() {
		for dir := filepath.Dir(file); !hostpath.Contains(dir, top) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// Pointers gives the files of a repository by which a trigger that lay idle could be brought to run there.
func (t Trigger) Pointers(repository string, user User) (files []string) {
	if slices.Contains(user.Configs, t.Path) {
		return nil
	}
	dotGit := filepath.Join(repository, ".git")
	gitDir, _ := resolve(user.programScan(repository).behind(dotGit)) // one that leads nowhere has no files
	switch {
	case !hostpath.Exists(dotGit):
		gitDir, files = repository, []string{filepath.Join(repository, Head)}
	case gitDir != dotGit:
		files = []string{dotGit}
	}
	files = append(files, filepath.Join(gitDir, "commondir"))
	if filepath.Dir(t.Path) == filepath.Join(gitDir, "hooks") || t.What == setupScript {
		return files
	}
	return append(files, filepath.Join(gitDir, "config"), filepath.Join(gitDir, "config.worktree"))
}

// UntouchedSince reports whether neither the trigger's file, nor a folder on the way to it from top, has been
// written, moved or linked since a time. It is false on a system that does not record that.
func (t Trigger) UntouchedSince(top string, since time.Time) bool {
	return !slices.ContainsFunc(append(t.Files(), t.Folders(top)...), func(path string) bool {
		at := changedAt(path)
		return at <= 0 || at >= since.UnixNano()
	})
}
