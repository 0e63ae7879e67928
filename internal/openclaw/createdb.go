package openclaw

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/owner"
)

// CreateDB builds a WAL database under another name and links it into place, so that of several
// processes one wins and none sees half a file. Losing that race is no error.
func CreateDB(ctx context.Context, path string, fill func(*sql.DB) error) error {
	like, err := owner.MkdirAll(filepath.Dir(path))
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(file.Close(), owner.Give(file.Name(), like)); err != nil {
		return err
	}
	db, err := OpenDB(ctx, file.Name(), url.Values{"_pragma": {"journal_mode(WAL)"}})
	if err != nil {
		return err
	}
	if err := errors.Join(fill(db), db.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
