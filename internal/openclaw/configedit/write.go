package configedit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/remit/remit/internal/host/fileowner"
)

// Write replaces each changed file. If one fails, those before it are put back.
func (d *Draft) Write(like fs.FileInfo, removeEmpty bool) error {
	files := d.changed()
	for i, f := range files {
		var err error
		if removeEmpty && f.path == d.state.ConfigPath && f.text == emptyConfig {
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
		return fileowner.WriteFile(f.target(), []byte(text), 0o600, like)
	}
	info, err := os.Stat(f.target())
	if err != nil {
		return err
	}
	return fileowner.WriteFile(f.target(), []byte(text), info.Mode().Perm(), info)
}
