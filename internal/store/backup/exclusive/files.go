package exclusive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/remit/remit/internal/host/fileowner"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/backup"
)

// ErrOutside is returned by [Inside], [Begin] and [Session.Open].
var ErrOutside = errors.New("a symlink leads out of the state directory")

// Inside fails if writing to name, or to the files that SQLite keeps beside it, would leave the
// state directory. None of them need exist.
func Inside(state openclaw.State, name string) error {
	top, err := filepath.EvalSymlinks(state.Dir)
	if err != nil {
		return err
	}
	// The folder counts by itself: a rename there is a write, wherever the file's own link leads.
	for _, name := range []string{path.Dir(name), name, name + "-wal", name + "-shm", name + "-journal"} {
		nearest := state.Path(name)
		resolved, err := filepath.EvalSymlinks(nearest)
		for errors.Is(err, fs.ErrNotExist) {
			// Asking for a link, and not for any file: another process makes and removes SQLite's own at any moment.
			if _, err := os.Readlink(nearest); err == nil {
				return fmt.Errorf("%w: %s points to nothing", ErrOutside, nearest)
			}
			nearest = filepath.Dir(nearest)
			resolved, err = filepath.EvalSymlinks(nearest)
		}
		if err != nil {
			return err
		}
		if below, err := filepath.Rel(top, resolved); err != nil || !filepath.IsLocal(below) {
			return fmt.Errorf("%w: %s is really %s", ErrOutside, nearest, resolved)
		}
	}
	return nil
}

// folders are those that a session may make or add to, parents included.
func (s *Session) folders() []string {
	var folders []string
	for _, name := range append([]string{s.state.GuardFile(), backup.Dir + "/*"}, openclaw.WritableDBs...) {
		for name = path.Dir(name); name != "."; name = path.Dir(name) {
			folders = append(folders, name)
		}
	}
	return folders
}

func (s *Session) listFolders() map[string]bool {
	names := map[string]bool{}
	for _, folder := range s.folders() {
		entries, _ := os.ReadDir(s.state.Path(folder)) // it need not exist
		for _, entry := range entries {
			names[folder+"/"+entry.Name()] = true
		}
	}
	return names
}

// giveNewFiles also takes the folders themselves and the guard, which a run that was killed
// between making one and giving it away has left to root.
func (s *Session) giveNewFiles() error {
	var trees []string
	for name := range s.listFolders() {
		if !s.before[name] {
			trees = append(trees, name)
		}
	}
	return fileowner.GiveBack(s.state.Dir, append(s.folders(), s.state.GuardFile()), trees)
}
