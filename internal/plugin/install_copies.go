package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/owner"
)

const copiesDir = openclaw.RemitDir + "/config-copies"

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
