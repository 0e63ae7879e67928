package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

const (
	// Restore is the action of the backup that a restore takes of the state that it replaces.
	Restore = "restore"

	receiptName = "restored.json"
)

// Backup is one folder of [Dir].
type Backup struct {
	Manifest
	ID, Folder string
	Problem    error  // why its manifest cannot be used
	Restored   string // for a restore that finished, the backup that it put back
	Undone     bool

	redoes bool // putting it back moves records to their targets again
}

// receipt is written into a restore's own backup once the restore has finished.
type receipt struct {
	store.Header
	Backup string `json:"backup"`
}

// List gives the backups, oldest first.
func List(state statedir.State) ([]Backup, error) {
	entries, err := os.ReadDir(state.Path(Dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []Backup
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			b := Backup{ID: entry.Name(), Folder: state.Path(Dir, entry.Name())}
			b.Problem = b.load()
			if b.Problem != nil && b.Sequence == 0 && len(all) > 0 {
				b.Sequence = all[len(all)-1].Sequence // only its name tells its place
			}
			all = append(all, b)
		}
	}
	slices.SortStableFunc(all, func(a, b Backup) int { return cmp.Compare(a.Sequence, b.Sequence) })
	replay(all)
	return all, nil
}

func (b *Backup) load() error {
	if err := format.Read(filepath.Join(b.Folder, manifestName), &b.Manifest); err != nil {
		return err
	}
	ours := regexp.MustCompile(
		`^((workboard|remit)_[a-z0-9_]+|plugin_state_entries|flow_runs|task_runs|task_delivery_state)$`,
	)
	slices.SortFunc(b.Files, func(x, y File) int {
		return cmp.Compare(slices.Index(statedir.WritableDBs, x.Path), slices.Index(statedir.WritableDBs, y.Path))
	})
	for i, file := range b.Files {
		switch {
		case !slices.Contains(statedir.WritableDBs, file.Path) || i > 0 && b.Files[i-1].Path == file.Path:
			return fmt.Errorf("its manifest names %.80q, which remit does not restore", file.Path)
		case file.Copy != strings.ReplaceAll(file.Path, "/", "_") && (file.Copy != "" || file.SHA256 != ""):
			return fmt.Errorf("its manifest has the wrong name for the copy of %s", file.Path)
		case slices.ContainsFunc(file.Tables, func(name string) bool { return !ours.MatchString(name) }):
			return fmt.Errorf("its manifest names a table of %s that remit does not change", file.Path)
		}
	}
	var done receipt
	if format.Read(filepath.Join(b.Folder, receiptName), &done) == nil && b.Action == Restore {
		b.Restored = done.Backup
	}
	return nil
}

// Remove deletes the backup. It first takes the name of an unfinished one, so that a kill leaves
// no half of it on the list. The caller holds the Gateway guard.
func (b Backup) Remove() error {
	doomed := filepath.Join(filepath.Dir(b.Folder), partial)
	if err := errors.Join(os.RemoveAll(doomed), os.Rename(b.Folder, doomed)); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}
