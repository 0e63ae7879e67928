package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/owner"
)

const (
	receiptFile    = openclaw.RemitDir + "/plugin-install.json"
	copiesDir      = openclaw.RemitDir + "/config-copies"
	receiptVersion = 1
)

// installReceipt is what uninstall cannot tell from the config: how it was before.
type installReceipt struct {
	Version    int      `json:"version"`
	Created    []string `json:"created"`    // keys of the objects and lists that install added
	WasAllowed bool     `json:"wasAllowed"` // plugins.allow already named remit
	NewConfig  bool     `json:"newConfig"`  // there was no config file
}

func readReceipt(state openclaw.State) (receipt installReceipt, err error) {
	data, err := os.ReadFile(state.Path(receiptFile))
	if errors.Is(err, fs.ErrNotExist) {
		return receipt, nil
	} else if err != nil {
		return receipt, err
	}
	if json.Unmarshal(data, &receipt) != nil || receipt.Version != receiptVersion {
		return receipt, fmt.Errorf("%s is damaged or from a newer remit; it is safe to delete", state.Path(receiptFile))
	}
	return receipt, nil
}

// outdatedFiles lists the plugin's files that dir lacks or holds in another version.
func outdatedFiles(dir string) ([]string, error) {
	entries, err := fs.ReadDir(Files, ".")
	names := []string{}
	for _, entry := range entries {
		want, err := fs.ReadFile(Files, entry.Name())
		if err != nil {
			return nil, err
		}
		if have, err := os.ReadFile(filepath.Join(dir, entry.Name())); err != nil || !bytes.Equal(have, want) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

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

func (p *Plan) keepCopies(like fs.FileInfo) error {
	dir := p.in.State.Path(copiesDir)
	stamp := time.Now().UTC().Format("20060102T150405.000000Z")
	for i, f := range p.draft.changed() {
		// The question may have been open for a long time.
		if now, err := os.ReadFile(f.path); f.absent != errors.Is(err, fs.ErrNotExist) || !f.absent && string(now) != f.old {
			return fmt.Errorf("%s has changed meanwhile; nothing was written, so run the command again", f.path)
		}
		if f.absent {
			continue
		}
		path := filepath.Join(dir, fmt.Sprintf("%s-%d-%s", stamp, i+1, filepath.Base(f.path)))
		if err := errors.Join(owner.Mkdir(dir, like), owner.WriteFile(path, []byte(f.old), 0o600, like)); err != nil {
			return fmt.Errorf("keep a copy of %s: %w", f.path, err)
		}
		p.Copies = append(p.Copies, path)
	}
	return nil
}

func (p *Plan) writeFiles(like fs.FileInfo) error {
	if err := owner.Mkdir(p.Dir, like); err != nil {
		return err
	}
	for _, name := range p.Files {
		data, err := fs.ReadFile(Files, name)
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
