package configedit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const (
	copiesDir = statedir.RemitDir + "/config-copies"
	// copyStamp starts the name of each copy that one run makes. The first release promised to keep its
	// copies, whose names start with the bare time, so only those with this prefix are ever deleted.
	copyStamp = "recent_20060102T150405.000000Z"
	// keptRuns bounds the copies, which hold the config's secrets, rotated ones too.
	keptRuns = 5
)

// copyFolder is the one private place to which an edit writes the config's text, besides the config itself.
// Only the holder of the config's lock may use it.
type copyFolder struct {
	dir, stamp string
	like       fs.FileInfo
}

// openCopies also deletes what a killed run has left.
func openCopies(state statedir.State, like fs.FileInfo) (copyFolder, error) {
	c := copyFolder{dir: state.Path(copiesDir), stamp: time.Now().UTC().Format(copyStamp), like: like}
	if err := errors.Join(fileowner.Mkdir(filepath.Dir(c.dir), like), fileowner.Mkdir(c.dir, like)); err != nil {
		return c, fmt.Errorf("keep a copy of the config: %w", err)
	}
	fileowner.Sweep(c.dir)
	discard([]string{c.staged()})
	return c, nil
}

// Tidy deletes the config's text where a killed edit has left it. What it cannot delete is left to a later run.
func Tidy(ctx context.Context, state statedir.State) {
	staged := copyFolder{dir: state.Path(copiesDir)}.staged()
	like, err := os.Stat(state.Dir)
	if _, absent := os.Lstat(staged); absent != nil || err != nil {
		return
	}
	for _, file := range New(state).lockedFiles() {
		release, err := statedir.LockConfigFile(ctx, file, like)
		if err != nil {
			return
		}
		defer release()
	}
	discard([]string{staged})
}

// staged is where a text waits until it is whole.
func (c copyFolder) staged() string { return filepath.Join(c.dir, "unfinished") }

// stage keeps the file private until it is whole and on the disk. Only then does finish set who may read it.
func (c copyFolder) stage(text string, finish func(*os.File) error) error {
	file, err := os.OpenFile(c.staged(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Sync())
	if err == nil {
		err = finish(file)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		discard([]string{c.staged()})
	}
	return err
}

// keep copies the files that are about to change.
func (c copyFolder) keep(files []*draftFile) (copies []string, err error) {
	for i, f := range files {
		if f.absent {
			continue
		}
		path := filepath.Join(c.dir, fmt.Sprintf("%s-%d-%s", c.stamp, i+1, filepath.Base(f.path)))
		err := c.stage(f.old, func(file *os.File) error { return fileowner.Give(file.Name(), c.like) })
		if err == nil {
			err = os.Rename(c.staged(), path)
		}
		if err != nil {
			discard(append(copies, c.staged()))
			return nil, fmt.Errorf("keep a copy of %s: %w", f.path, err)
		}
		copies = append(copies, path)
	}
	return copies, nil
}

// discard leaves what it cannot delete to a later run.
func discard(paths []string) {
	for _, path := range paths {
		_ = os.Remove(path)
	}
}

// prune spares the present run's copies, whatever the clock says, and any file without a [copyStamp].
func (c copyFolder) prune() error {
	entries, err := os.ReadDir(c.dir)
	kept := map[string]bool{c.stamp: true}
	for _, entry := range slices.Backward(entries) {
		stamp, _, _ := strings.Cut(entry.Name(), "-")
		_, foreign := time.Parse(copyStamp, stamp)
		switch {
		case foreign != nil || !entry.Type().IsRegular() || kept[stamp]:
		case len(kept) < keptRuns:
			kept[stamp] = true
		default:
			err = errors.Join(err, os.Remove(filepath.Join(c.dir, entry.Name())))
		}
	}
	return err
}
