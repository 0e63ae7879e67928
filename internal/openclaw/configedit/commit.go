package configedit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// maxAttempts bounds the races with writers that take no lock.
const maxAttempts = 10

// ErrChanged is returned by [Draft.Commit] when another program's edit is in the way.
var ErrChanged = errors.New("the config has changed meanwhile; nothing was written, so run the command again")

// Outcome is what a commit has to tell.
type Outcome struct {
	Copies []string // of the files as they were
	Notes  []string
	// Partial is true if it failed, and could not leave every file as it was.
	Partial bool
}

// Commit writes the draft under OpenClaw's locks. If the files have changed since they were read, redraft has to plan
// the edit again from what they hold now. That draft is written in its place, if it does the same to the same keys.
func (d *Draft) Commit(ctx context.Context, redraft func() (*Draft, error)) (Outcome, error) {
	if len(d.changed()) == 0 {
		return Outcome{}, nil
	}
	like, err := os.Stat(d.state.Dir)
	if err != nil {
		return Outcome{}, err
	}
	locked := d.lockedFiles()
	for _, file := range locked {
		release, err := statedir.LockConfigFile(ctx, file, like)
		if err != nil {
			return Outcome{}, err
		}
		defer release()
		fileowner.Sweep(filepath.Dir(file))
	}
	copies, err := openCopies(d.state, like)
	if err != nil {
		return Outcome{}, err
	}
	draft := d
	for range maxAttempts {
		outcome, err := draft.write(ctx, copies)
		if !errors.Is(err, ErrChanged) {
			return outcome, err
		}
		draft, err = redraft()
		if err != nil {
			return Outcome{}, fmt.Errorf("%w: %w", ErrChanged, err)
		}
		if !slices.EqualFunc(d.steps, draft.steps, Step.same) || !slices.Equal(locked, draft.lockedFiles()) {
			break
		}
	}
	return Outcome{}, ErrChanged
}

// lockedFiles has the main file first, as OpenClaw locks it before an include.
func (d *Draft) lockedFiles() (files []string) {
	main := filepath.Join(hostpath.Canon(filepath.Dir(d.state.ConfigPath)), filepath.Base(d.state.ConfigPath))
	if hostpath.Contains(hostpath.Canon(d.state.Dir), main) {
		files = append(files, main)
	}
	for _, f := range d.changed() {
		if !slices.Contains(files, f.target()) {
			files = append(files, f.target())
		}
	}
	return files
}

// write replaces each changed file. If one fails, those before it are put back.
func (d *Draft) write(ctx context.Context, copies copyFolder) (outcome Outcome, err error) {
	if slices.ContainsFunc(d.files, (*draftFile).outdated) {
		return Outcome{}, ErrChanged
	}
	outcome.Notes, err = d.forestallRollback(ctx)
	if err != nil {
		return Outcome{}, err
	}
	files := d.changed()
	outcome.Copies, err = copies.keep(files)
	if err != nil {
		return Outcome{}, err
	}
	for i, f := range files {
		err := d.writeFile(f, copies)
		if err == nil {
			continue
		}
		for _, written := range files[:i] {
			if failed := copies.replace(written.target(), written.text, written.old); failed != nil {
				// Not wrapped, since another attempt must not follow.
				return Outcome{Partial: true}, fmt.Errorf("write %s: %s; put %s back: %s; its copy is in %s",
					f.path, err.Error(), written.path, failed.Error(), copies.dir)
			}
		}
		torn := errors.Is(err, errTorn)
		if !torn {
			discard(outcome.Copies)
		}
		return Outcome{Partial: torn}, fmt.Errorf("write %s: %w", f.path, err)
	}
	if err := copies.prune(); err != nil {
		outcome.Notes = append(outcome.Notes, "old copies of the config could not be deleted: "+err.Error())
	}
	return outcome, nil
}

func (d *Draft) writeFile(f *draftFile, copies copyFolder) error {
	switch {
	case f.absent:
		err := fileowner.CreateFile(f.target(), []byte(f.text), 0o600, copies.like)
		if errors.Is(err, fs.ErrExist) {
			return ErrChanged
		}
		return err
	case f.outdated():
		return ErrChanged
	case d.RemoveIfEmpty && f == d.files[0] && f.text == emptyConfig && os.Remove(f.path) == nil:
		return nil
	}
	return copies.replace(f.target(), f.old, f.text)
}

func (f *draftFile) outdated() bool {
	if f.absent {
		_, err := os.Stat(f.path)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return !holds(f.path, f.old)
}

func holds(path, text string) bool {
	now, err := os.ReadFile(path)
	return err == nil && string(now) == text
}
