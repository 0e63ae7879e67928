package statedir

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/remit/remit/internal/sqlite"
)

// Reader opens databases for reading, each once. Its zero value is ready, and it is not for concurrent use.
type Reader struct {
	open map[string]*sql.DB // by path; nil for one that is absent
}

// Database returns the database at path, or nil if it is absent.
func (r *Reader) Database(ctx context.Context, path string) (*sql.DB, error) {
	if db, tried := r.open[path]; tried {
		return db, nil
	}
	db, err := sqlite.OpenToRead(ctx, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if r.open == nil {
		r.open = map[string]*sql.DB{}
	}
	r.open[path] = db
	return db, nil
}

// WithTable returns the database at path, or nil if it or the table is absent.
func (r *Reader) WithTable(ctx context.Context, path, table string) (*sql.DB, error) {
	db, err := r.Database(ctx, path)
	if db == nil {
		return nil, err
	}
	columns, err := sqlite.Columns(ctx, db, table)
	if len(columns) == 0 {
		db = nil
	}
	return db, ReadError(path, err)
}

// Close closes the databases that were opened. The Reader can be used again.
func (r *Reader) Close() error {
	var errs []error
	for _, db := range r.open {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	r.open = nil
	return errors.Join(errs...)
}

// ReadError names the file in an error, and passes nil through.
func ReadError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("read %s: %w", path, err)
}
