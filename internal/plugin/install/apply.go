package install

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/exempt"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/exemptions"
	"github.com/remit/remit/internal/store/pluginreceipt"
)

// Apply carries the plan out. The plugin's files are there for as long as the config names them,
// so a kill leaves a config that loads, and the next run finishes the job.
func (p *Plan) Apply(ctx context.Context) error {
	like, err := os.Stat(p.in.State.Dir)
	if err != nil {
		return err
	}
	// Another command run by root may have made the folder, and the Gateway has to get through it.
	dir := p.in.State.Path(statedir.RemitDir)
	if err := errors.Join(fileowner.Mkdir(dir, like), fileowner.Give(dir, like)); err != nil {
		return err
	}
	writeConfig := func() error { return p.writeConfig(ctx) }
	steps := []func() error{p.writeFiles, writeConfig}
	if p.Settings == nil {
		steps = []func() error{writeConfig, p.removeFiles}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	p.Applied = true
	if p.Settings == nil {
		return exemptions.Remove(p.in.State)
	}
	if err := exempt.Refresh(ctx, p.in); err != nil {
		p.Notes = append(p.Notes, "who is not bound by the grants could not be stored: "+err.Error())
	}
	return nil
}

func (p *Plan) writeFiles() error {
	for _, name := range p.Files {
		data, err := fs.ReadFile(shipped, name)
		if err != nil {
			return err
		}
		if err := store.Replace(filepath.Join(p.Dir, name), data); err != nil {
			return err
		}
	}
	receipt := p.receipt
	receipt.Created = slices.Concat(receipt.Created, p.draft.Created)
	return receipt.Save(p.in.State)
}

func (p *Plan) removeFiles() error {
	if p.ByHand != "" {
		return nil
	}
	return errors.Join(os.RemoveAll(p.Dir), pluginreceipt.Remove(p.in.State))
}

func (p *Plan) writeConfig(ctx context.Context) error {
	outcome, err := p.draft.Commit(ctx, func() (*configedit.Draft, error) {
		cfg, err := config.Load(p.in.State, p.in.Release)
		if err != nil {
			return nil, err
		}
		now := &openclaw.Installation{State: p.in.State, Release: p.in.Release, Config: cfg}
		var again *Plan
		if p.Settings == nil {
			again, err = PlanUninstall(now)
		} else {
			again, err = PlanInstall(ctx, now, *p.Settings)
		}
		if err != nil {
			return nil, err
		}
		return again.draft, nil
	})
	p.Copies, p.Notes = append(p.Copies, outcome.Copies...), append(p.Notes, outcome.Notes...)
	return err
}
