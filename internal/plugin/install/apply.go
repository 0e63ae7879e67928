package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/host/fileowner"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configedit"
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
	if err := errors.Join(fileowner.Mkdir(dir, like), fileowner.Give(dir, like)); err != nil {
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
	if err := fileowner.Mkdir(p.Dir, like); err != nil {
		return err
	}
	for _, name := range p.Files {
		data, err := fs.ReadFile(shipped, name)
		if err != nil {
			return err
		}
		if err := fileowner.WriteFile(filepath.Join(p.Dir, name), data, 0o600, like); err != nil {
			return err
		}
	}
	receipt := p.receipt
	receipt.Version, receipt.Created = receiptVersion, slices.Concat(receipt.Created, p.draft.Created)
	return fileowner.WriteFile(p.in.State.Path(receiptFile), append(configedit.Encode(receipt), '\n'), 0o600, like)
}

func (p *Plan) removeFiles(fs.FileInfo) error {
	if p.ByHand != "" {
		return nil
	}
	return errors.Join(os.RemoveAll(p.Dir), os.RemoveAll(p.in.State.Path(receiptFile)))
}

func (p *Plan) keepCopies(like fs.FileInfo) error {
	copies, err := p.draft.KeepCopies(like)
	for _, kept := range copies {
		p.Copies = append(p.Copies, kept.Copy)
	}
	return err
}

// writeConfig removes a config that an install has made, once it is empty again.
func (p *Plan) writeConfig(like fs.FileInfo) error {
	return p.draft.Write(like, p.Settings == nil && p.receipt.NewConfig)
}
