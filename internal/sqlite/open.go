package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

// Open opens one connection to a SQLite file and proves that its schema can be read.
// The query holds SQLite's URI parameters and the driver's, such as mode and _pragma.
func Open(ctx context.Context, path string, query url.Values) (*sql.DB, error) {
	if file, err := os.Stat(path); err == nil && file.Size() == 0 {
		// SQLite would delete that -wal, even for a reader, and it may hold the only copy.
		if wal, err := os.Stat(path + "-wal"); err == nil && wal.Size() > 0 {
			return nil, fmt.Errorf("open %s: the file is empty, but its -wal is not", path)
		}
	}
	db, err := sql.Open("sqlite", URI(path, query))
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.SetMaxOpenConns(1)
	if err := db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema").Scan(new(int)); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("open %s: %w", path, explainBusy(err))
	}
	return db, nil
}

// URI names a file for SQLite. Only a file: URI honours mode, and only an escaped one is safe with ? or # in the path.
func URI(path string, query url.Values) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return uri.String()
}

// OpenToRead opens a database for reading and leaves its folder as it was.
// For a file that is absent, the error matches [fs.ErrNotExist].
func OpenToRead(ctx context.Context, path string) (*sql.DB, error) {
	// SQLite says only "unable to open"; the operating system names the cause. The file is not
	// opened for that unless SQLite failed: closing it would drop this process's locks on it.
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	query := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(5000)", "query_only(1)"}}
	_, err := os.Stat(path + "-wal")
	quiet := errors.Is(err, fs.ErrNotExist)
	if _, err := os.Stat(path + "-journal"); quiet && errors.Is(err, fs.ErrNotExist) {
		// A read-only connection would leave the -wal and -shm that it creates behind.
		query.Set("mode", "rw")
	}
	db, err := Open(ctx, path, query)
	if quiet && HasCode(err, sqlitelib.SQLITE_READONLY, sqlitelib.SQLITE_CANTOPEN) {
		// In a read-only folder no -shm can be made, and with no WAL the file holds everything.
		db, err = Open(ctx, path, url.Values{"mode": {"ro"}, "immutable": {"1"}})
	}
	if HasCode(err, sqlitelib.SQLITE_CANTOPEN) {
		file, cause := os.Open(path)
		if cause != nil {
			return nil, cause
		}
		_ = file.Close()
	}
	return db, err
}

// HasCode reports whether err is a SQLite error with one of these primary or extended result codes.
func HasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (slices.Contains(codes, failure.Code()&0xff) || slices.Contains(codes, failure.Code()))
}

// busy is SQLITE_BUSY in words that say what to do.
type busy struct{ cause error }

func (busy) Error() string {
	return "another program keeps the database locked; try again when it is done"
}
func (b busy) Unwrap() error { return b.cause }

func explainBusy(err error) error {
	if HasCode(err, sqlitelib.SQLITE_BUSY) {
		return busy{err}
	}
	return err
}

// Querier is what a database, a connection and a transaction have in common for reading.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Columns lists a table's columns in order. A table that is absent has none.
func Columns(ctx context.Context, db Querier, table string) ([]string, error) {
	return Texts(ctx, db, "SELECT name FROM pragma_table_info(?) ORDER BY cid", table)
}

// Texts gives the first column of a query, with NULL as "".
func Texts(ctx context.Context, db Querier, query string, args ...any) ([]string, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []string
	for rows.Next() {
		var text sql.NullString
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		all = append(all, text.String)
	}
	return all, rows.Err()
}
