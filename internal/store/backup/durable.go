package backup

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/remit/remit/internal/openclaw"
)

// StagingSuffix ends the name under which a database is built, until [Move] puts it in place.
const StagingSuffix = ".remit-new"

// Move renames a file of the state directory, and puts the new name on disk.
func Move(state openclaw.State, from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncFolders(filepath.Dir(to), state.Dir)
}

// SyncFile puts a file's content on disk. This process must not have it open in SQLite,
// whose locks the closing would drop.
func SyncFile(path string) error { return sync(path, os.O_RDWR) }

// syncFolders puts the entries of a folder, and of its parents up to top, on disk.
func syncFolders(folder, top string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be flushed there
	}
	for ; len(folder) >= len(top); folder = filepath.Dir(folder) {
		if err := sync(folder, os.O_RDONLY); err != nil || folder == top {
			return err
		}
	}
	return nil
}

func sync(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
