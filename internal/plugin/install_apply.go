package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/owner"
)

// Apply carries the plan out. The plugin's files are there for as long as the config names them,
// so a kill leaves a config that loads, and the next run finishes the job.
func (p *Plan) Apply() error {
	like, err := os.Stat(p.in.State.Dir)
	if err != nil {
		return err
	}
	// Another command run by root may have made the folder, and the Gateway has to get through it.
	dir := p.in.State.Path(openclaw.RemitDir)
	if err := errors.Join(owner.Mkdir(dir, like), owner.Give(dir, like)); err != nil {
		return err
	}
	steps := []func(fs.FileInfo) error{p.keepCopies, p.writeFiles, p.writeConfig}
	if p.Settings == nil {
		steps = []func(fs.FileInfo) error{p.keepCopies, p.writeConfig, p.removeFiles}
	}
	for _, step := range steps {
		if err := step(like); err != nil {
			return err
		}
	}
	p.Applied = true
	return nil
}

func (p *Plan) writeFiles(like fs.FileInfo) error {
	if err := owner.Mkdir(p.Dir, like); err != nil {
		return err
	}
	for _, name := range p.Files {
		data, err := fs.ReadFile(shipped, name)
		if err != nil {
			return err
		}
		if err := owner.WriteFile(filepath.Join(p.Dir, name), data, 0o600, like); err != nil {
			return err
		}
	}
	receipt := p.receipt
	receipt.Version, receipt.Created = receiptVersion, slices.Concat(receipt.Created, p.draft.created)
	return owner.WriteFile(p.in.State.Path(receiptFile), append(encode(receipt), '\n'), 0o600, like)
}

func (p *Plan) removeFiles(fs.FileInfo) error {
	if p.ByHand != "" {
		return nil
	}
	return errors.Join(os.RemoveAll(p.Dir), os.RemoveAll(p.in.State.Path(receiptFile)))
}

// writeConfig replaces each changed file. If one fails, those before it are put back.
func (p *Plan) writeConfig(like fs.FileInfo) error {
	files := p.draft.changed()
	for i, f := range files {
		var err error
		if p.Settings == nil && p.receipt.NewConfig && f.path == p.in.State.ConfigPath && f.text == emptyConfig {
			err = os.Remove(f.path)
		} else {
			err = f.write(f.text, like)
		}
		if err != nil {
			for _, written := range files[:i] {
				err = errors.Join(err, written.write(written.old, like))
			}
			return fmt.Errorf("write %s: %w", f.path, err)
		}
	}
	return nil
}

func (f *draftFile) write(text string, like fs.FileInfo) error {
	if f.absent {
		return owner.WriteFile(f.target(), []byte(text), 0o600, like)
	}
	info, err := os.Stat(f.target())
	if err != nil {
		return err
	}
	return owner.WriteFile(f.target(), []byte(text), info.Mode().Perm(), info)
}
