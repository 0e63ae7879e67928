package backup

import (
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

// StagingSuffix ends the name under which a database is built, until [Move] puts it in place.
const StagingSuffix = ".remit-new"

// Move renames a file of the state directory, and puts the new name on disk.
func Move(state statedir.State, from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return store.SyncFolders(filepath.Dir(to), state.Dir)
}
