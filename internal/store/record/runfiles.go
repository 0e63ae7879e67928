package record

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

const (
	runsDir = statedir.RemitDir + "/runs"
	// KeptRuns bounds the record. Older runs stay only while they are unfinished, or for a finding that stands.
	KeptRuns = 5000
	// The reserve is room that is given up for a run's file when the disk is full.
	reserveFile  = "reserve"
	reserveBytes = 256 << 10
)

// RunsDir is the folder of the runs, which changes whenever one is saved.
func RunsDir(state statedir.State) string { return state.Path(runsDir) }

func (f RunFile) path(state statedir.State, ending string) string {
	return state.Path(runsDir, f.Name()+ending)
}

// PlaceLast makes a new run the newest, whatever the clock says.
func PlaceLast(state statedir.State, file *RunFile) {
	entries, _ := os.ReadDir(RunsDir(state)) // with none, it is the first
	for _, entry := range slices.Backward(entries) {
		digits, _, _ := strings.Cut(entry.Name(), "-")
		if newest, err := strconv.ParseInt(digits, 10, 64); err == nil {
			if newest >= file.Run.StartedAt.UnixMilli() {
				file.Order = newest + 1
			}
			return
		}
	}
}

// SaveRun replaces the run's file in one step. It survives a kill, and is not flushed.
func SaveRun(state statedir.State, file RunFile) error {
	err := runFormat.Write(file.path(state, ".json"), &file)
	if err != nil && os.Remove(state.Path(runsDir, reserveFile)) == nil {
		return runFormat.Write(file.path(state, ".json"), &file)
	}
	return err
}

// KeepReserve sets room aside for [SaveRun], as much as there is.
func KeepReserve(state statedir.State) {
	path := state.Path(runsDir, reserveFile)
	if info, err := os.Stat(path); err != nil || info.Size() < reserveBytes {
		filling := make([]byte, reserveBytes)
		rand.Read(filling) // zeros would take no room on a disk that compresses
		_ = os.WriteFile(path, filling, 0o600)
	}
}

// OldStart reads what an unfinished run of version 1 or 2 kept of its folder.
func OldStart(state statedir.State, file RunFile) (start checkout.OldStart, err error) {
	err = runFormat.ReadCompanion(file.path(state, ".start"), &start)
	return start, err
}

// Hold shows other processes that this one follows the run, until the lock is closed or the process ends.
func Hold(state statedir.State, file RunFile) (*flock.Flock, error) {
	lock := flock.New(file.path(state, ".lock"), flock.SetPermissions(0o600))
	_, err := fileowner.MkdirAll(RunsDir(state))
	return lock, errors.Join(err, lock.RLock())
}

// IsHeld reports whether a process has a [Hold] on the run.
func IsHeld(state statedir.State, file RunFile) bool {
	lock := flock.New(file.path(state, ".lock"), flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}

// Forget removes what is kept beside a run that cannot change any more.
func Forget(state statedir.State, file RunFile) {
	_ = os.Remove(file.path(state, ".start"))
	_ = os.Remove(file.path(state, ".lock"))
}

// Delete removes a run from the record.
func Delete(state statedir.State, file RunFile) {
	_ = os.Remove(file.path(state, ".json")) // one that stays is only empty
	Forget(state, file)
}

// Has reports whether a run of that [RunFile.Name] may be in the record.
func Has(state statedir.State, name string) bool {
	_, err := os.Lstat(state.Path(runsDir, name+".json"))
	return !errors.Is(err, fs.ErrNotExist)
}

func readRun(path string) (file RunFile, err error) {
	err = runFormat.Read(path, &file)
	file.upgrade()
	return file, err
}

// Reread gives a run as it is stored now.
func Reread(state statedir.State, file RunFile) (RunFile, error) {
	return readRun(file.path(state, ".json"))
}

// Runs reads every run, newest first, and counts the files that are none.
func Runs(state statedir.State) (files []RunFile, damaged int, err error) {
	entries, err := os.ReadDir(RunsDir(state))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	for _, entry := range slices.Backward(entries) {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		file, err := readRun(state.Path(runsDir, entry.Name()))
		switch {
		case errors.Is(err, store.ErrNewer):
			return nil, 0, err
		case errors.Is(err, fs.ErrNotExist): // it has just been pruned
		case err != nil:
			damaged++
		default:
			files = append(files, file)
		}
	}
	return files, damaged, err
}

// PruneRuns deletes the files of the oldest runs, unless one is unfinished, cannot be read, or is wanted by keep.
func PruneRuns(state statedir.State, kept int, keep func(RunFile) bool) {
	entries, _ := os.ReadDir(RunsDir(state)) // the next run tries again
	old := map[string]bool{}
	for _, entry := range slices.Backward(entries) {
		name, isRun := strings.CutSuffix(entry.Name(), ".json")
		if isRun && kept > 0 {
			kept--
		} else if isRun {
			file, err := readRun(state.Path(runsDir, entry.Name()))
			old[name] = err == nil && !file.Unfinished() && !keep(file)
		}
	}
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry.Name(), "."); old[name] {
			_ = os.Remove(state.Path(runsDir, entry.Name()))
		}
	}
}
