package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/fileowner"
)

// Create builds a database under another name and links it into place, so that of several
// processes one wins and none sees half a file. Losing that race is no error.
func Create(ctx context.Context, path string, fill func(*sql.DB) error) error {
	return createOn(ctx, FileSystem(path), path, fill)
}

func createOn(ctx context.Context, fileSystem, path string, fill func(*sql.DB) error) error {
	like, err := fileowner.MkdirAll(filepath.Dir(path))
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(file.Close(), fileowner.Give(file.Name(), like)); err != nil {
		return err
	}
	db, err := Open(ctx, file.Name(), url.Values{"_pragma": {"journal_mode(" + JournalMode(fileSystem) + ")"}})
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

// CreateEmpty makes a new private file, and its folders, so that SQLite does not make a public one.
// Under root they go to the owner of the folder above, as do the -wal and -shm that SQLite adds.
func CreateEmpty(path string) error {
	like, err := fileowner.MkdirAll(filepath.Dir(path))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), fileowner.Give(path, like))
}
