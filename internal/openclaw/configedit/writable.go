package configedit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
)

// writable says why a changed file may not be replaced.
func (d *Draft) writable(ctx context.Context) error {
	if err := d.state.Fence(ctx); err != nil {
		return err
	}
	for _, name := range []string{"OPENCLAW_CONFIG_READONLY", "OPENCLAW_NIX_MODE"} {
		if strings.TrimSpace(d.state.Env[name]) == "1" {
			return fmt.Errorf("%s says that something else manages the config", name)
		}
	}
	for _, f := range d.changed() {
		path := f.target()
		if !hostpath.Contains(hostpath.Canon(d.state.Dir), path) {
			return fmt.Errorf("%s lies outside the state directory, where remit writes nothing", path)
		}
		info, err := os.Lstat(path)
		switch {
		case err != nil && f.absent:
			continue
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is a link to nothing", path)
		case info.Mode().Perm()&0o200 == 0:
			return fmt.Errorf("%s is read-only", path)
		}
		if uid, _, ok := fileowner.IDs(info); ok && os.Geteuid() != 0 && os.Geteuid() != uid {
			return fmt.Errorf("%s belongs to another user", path)
		}
		// Its lock is a new file in its folder.
		if err := cmp.Or(mayWrite(path), mayWrite(filepath.Dir(path))); err != nil {
			return fmt.Errorf("%s cannot be locked and written here (%w); "+
				"if it is mounted, edit the file that it comes from", path, err)
		}
	}
	return nil
}
