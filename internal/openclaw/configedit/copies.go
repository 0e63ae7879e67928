package configedit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/host/fileowner"
	"github.com/remit/remit/internal/openclaw"
)

const (
	copiesDir = openclaw.RemitDir + "/config-copies"
	// copyStamp starts the name of each copy that one run makes. The first release promised to keep its
	// copies, whose names start with the bare time, so only those with this prefix are ever deleted.
	copyStamp = "recent_20060102T150405.000000Z"
	// keptRuns bounds the copies, which hold the config's secrets, rotated ones too.
	keptRuns = 5
)

// Copy is a config file as it was.
type Copy struct{ File, Copy string }

// KeepCopies copies the config files that are about to change, and deletes the copies of older runs.
func (d *Draft) KeepCopies(like fs.FileInfo) (copies []Copy, err error) {
	dir := d.state.Path(copiesDir)
	stamp := time.Now().UTC().Format(copyStamp)
	for i, f := range d.changed() {
		// The question may have been open for a long time.
		if now, err := os.ReadFile(f.path); f.absent != errors.Is(err, fs.ErrNotExist) || !f.absent && string(now) != f.old {
			return nil, fmt.Errorf("%s has changed meanwhile; nothing was written, so run the command again", f.path)
		}
		if f.absent {
			continue
		}
		path := filepath.Join(dir, fmt.Sprintf("%s-%d-%s", stamp, i+1, filepath.Base(f.path)))
		if err := errors.Join(fileowner.Mkdir(filepath.Dir(dir), like), fileowner.Mkdir(dir, like), fileowner.WriteFile(path, []byte(f.old), 0o600, like)); err != nil {
			return nil, fmt.Errorf("keep a copy of %s: %w", f.path, err)
		}
		copies = append(copies, Copy{f.path, path})
	}
	if len(copies) == 0 {
		return nil, nil
	}
	if err := pruneCopies(dir, stamp); err != nil {
		return copies, fmt.Errorf("delete old copies of the config: %w", err)
	}
	return copies, nil
}

// pruneCopies spares the present run's copies, whatever the clock says, and any file without a [copyStamp].
func pruneCopies(dir, present string) error {
	entries, err := os.ReadDir(dir)
	kept := map[string]bool{present: true}
	for _, entry := range slices.Backward(entries) {
		stamp, _, _ := strings.Cut(entry.Name(), "-")
		_, foreign := time.Parse(copyStamp, stamp)
		switch {
		case foreign != nil || !entry.Type().IsRegular() || kept[stamp]:
		case len(kept) < keptRuns:
			kept[stamp] = true
		default:
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
