package statedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// ErrOutside is returned by [State.CheckInside].
var ErrOutside = errors.New("a symlink leads out of the state directory")

// CheckInside fails if writing to name, or to the files that SQLite keeps beside it, would leave the
// state directory. None of them need exist.
func (s State) CheckInside(name string) error {
	top, err := filepath.EvalSymlinks(s.Dir)
	if err != nil {
		return err
	}
	// The folder counts by itself: a rename there is a write, wherever the file's own link leads.
	for _, name := range []string{path.Dir(name), name, name + "-wal", name + "-shm", name + "-journal"} {
		nearest := s.Path(name)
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
