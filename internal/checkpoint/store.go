package checkpoint

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store"
)

// The files in the store's folder.
const (
	databaseName = "checkpoints.sqlite"
	setAsideName = "damaged.sqlite"
	markName     = "found-damaged" // has the next Open set the database aside
	openLockName = "open.lock"
	undoLockName = "undo.lock"
)

const (
	lockWait = 30 * time.Second
	readers  = 4
)

var format = store.Format{Version: 1}

// Times are Unix seconds. Hashes arrive in no order, so they key only small rows, and the bytes are appended to blobs.
const schema = `
PRAGMA auto_vacuum = FULL;
VACUUM;
BEGIN;
CREATE TABLE contents (id BLOB PRIMARY KEY, blob INTEGER, size INTEGER, split INTEGER, used INTEGER) WITHOUT ROWID;
CREATE TABLE blobs (n INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE batches (since INTEGER PRIMARY KEY, used INTEGER);
CREATE TABLE folders (n INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB UNIQUE, used INTEGER);
CREATE TABLE listings (folder INTEGER, dir BLOB, first BLOB, entries BLOB, UNIQUE (folder, dir, first));
CREATE TABLE runs (n INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, used INTEGER);
CREATE TABLE edits (run INTEGER, path BLOB, edits BLOB, PRIMARY KEY (run, path)) WITHOUT ROWID;
CREATE TABLE moves (run INTEGER PRIMARY KEY, moves BLOB);
CREATE TABLE calls (id TEXT PRIMARY KEY, call BLOB) WITHOUT ROWID;
CREATE TABLE pruned (at INTEGER, size INTEGER);
INSERT INTO pruned VALUES (0, 0);
PRAGMA user_version = 1;
COMMIT;`

// Store is safe for concurrent use, also by several processes. A run is named by its record's [record.RunFile.Name].
type Store struct {
	path   string
	file   fs.FileInfo // nil if there was none
	db     *sql.DB     // for reading
	writer *writer     // nil if it is only read
	limits atomic.Pointer[Limits]
	now    func() time.Time

	prepared sync.Map // statements for reading, by their text
}

func pathIn(state statedir.State, name string) string {
	return state.Path(statedir.RemitDir, "checkpoints", name)
}

func newStore(state statedir.State) *Store {
	s := &Store{path: pathIn(state, databaseName), now: time.Now}
	s.SetLimits(DefaultLimits)
	return s
}

func (s *Store) beside(name string) string { return filepath.Join(filepath.Dir(s.path), name) }

// Open makes the store if there is none, and in place of a damaged one. It fails with [store.ErrNewer].
func Open(ctx context.Context, state statedir.State) (*Store, error) {
	s := newStore(state)
	owner, err := fileowner.MkdirAll(filepath.Dir(s.path))
	if err != nil {
		return nil, err
	}
	// It may have come from an archive that has no modes.
	if err := os.Chmod(filepath.Dir(s.path), 0o700); err != nil {
		return nil, err
	}
	unlock, err := store.Lock(ctx, s.beside(openLockName), lockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	err = s.openToWrite(ctx)
	if isDamage(err) {
		if err := s.setAside(); err != nil {
			return nil, err
		}
		err = s.openToWrite(ctx)
	}
	if err != nil {
		return nil, err
	}
	// Whoever locks it first would make it, and that may be root.
	if !hostpath.Exists(s.beside(undoLockName)) {
		_ = fileowner.CreateFile(s.beside(undoLockName), nil, 0o600, owner)
	}
	return s, nil
}

func (s *Store) openToWrite(ctx context.Context) (err error) {
	if !hostpath.Exists(s.path) {
		if err := s.create(ctx); err != nil {
			return err
		}
	}
	s.file, err = os.Lstat(s.path)
	if err != nil {
		return err
	}
	if !s.file.Mode().IsRegular() || s.file.Size() == 0 {
		return s.damaged()
	}
	s.db, err = s.connect(ctx, "query_only(1)", "cache_size(-512)")
	if err != nil {
		return err
	}
	s.db.SetMaxOpenConns(readers)
	err = s.checkVersion(ctx)
	if err == nil && hostpath.Exists(s.beside(markName)) {
		err = s.damaged()
	}
	if err == nil {
		s.writer, err = newWriter(ctx, s)
	}
	if err != nil {
		return errors.Join(err, s.db.Close())
	}
	return nil
}

func (s *Store) connect(ctx context.Context, pragmas ...string) (*sql.DB, error) {
	common := []string{"busy_timeout(5000)", "synchronous(NORMAL)", "wal_autocheckpoint(0)", "temp_store(MEMORY)"}
	return sqlite.Open(ctx, s.path, url.Values{"mode": {"rw"}, "_pragma": append(common, pragmas...)})
}

// create first removes the logs of a database that was deleted, and what a killed creation left.
func (s *Store) create(ctx context.Context) error {
	entries, _ := os.ReadDir(filepath.Dir(s.path))
	for _, entry := range entries {
		isLog, _ := filepath.Match(databaseName+"-*", entry.Name())
		unfinished, _ := filepath.Match(".new-*", entry.Name())
		if isLog || unfinished || entry.Name() == markName {
			if err := os.Remove(s.beside(entry.Name())); err != nil {
				return err
			}
		}
	}
	return sqlite.Create(ctx, s.path, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, schema)
		return err
	})
}

func (s *Store) checkVersion(ctx context.Context) error {
	const query = `SELECT user_version,
		(SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%') FROM pragma_user_version`
	var version, tables int
	if err := s.db.QueryRowContext(ctx, query).Scan(&version, &tables); err != nil {
		return err
	}
	if version == format.Version && tables < strings.Count(schema, "CREATE TABLE") {
		return s.damaged()
	}
	return format.Check(s.path, version)
}

func (s *Store) damaged() error {
	return fmt.Errorf("%s is %w", s.path, store.ErrDamaged)
}

// setAside keeps only the last damaged database. [Store.Prune] deletes it in time.
func (s *Store) setAside() error {
	aside := s.beside(setAsideName)
	if err := errors.Join(os.RemoveAll(aside), os.Rename(s.path, aside)); err != nil || !s.file.Mode().IsRegular() {
		return err
	}
	return os.Chtimes(aside, time.Time{}, s.now())
}

func isDamage(err error) bool {
	return errors.Is(err, store.ErrDamaged) || sqlite.HasCode(err, sqlitelib.SQLITE_CORRUPT, sqlitelib.SQLITE_NOTADB)
}

// noting passes an error on. Most damage shows only when its page is read, long after Open.
func (s *Store) noting(err error) error {
	if s.writer != nil && isDamage(err) && !s.Replaced() {
		_ = fileowner.CreateFile(s.beside(markName), nil, 0o600, s.file) // or else it is found again
	}
	return err
}

// OpenToRead changes nothing. An absent store is empty, contents are only hashed, and [Store.Record] fails.
func OpenToRead(ctx context.Context, state statedir.State) (*Store, error) {
	s := newStore(state)
	var err error
	s.file, _ = os.Lstat(s.path)
	s.db, err = sqlite.OpenToRead(ctx, s.path)
	if errors.Is(err, fs.ErrNotExist) {
		s.db, err = sqlite.InMemory(ctx, nil)
		if err == nil {
			_, err = s.db.ExecContext(ctx, schema)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := s.checkVersion(ctx); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// ReadOnly is true for a store from [OpenToRead].
func (s *Store) ReadOnly() bool { return s.writer == nil }

// Replaced reports whether the database has been deleted, swapped or found damaged since it was opened. What is
// stored from then on is lost, so the caller closes it and opens it again.
func (s *Store) Replaced() bool {
	file, err := os.Lstat(s.path)
	if err != nil || s.file == nil {
		return (err == nil) != (s.file != nil)
	}
	return !os.SameFile(file, s.file) || hostpath.Exists(s.beside(markName))
}

// Close frees the database.
func (s *Store) Close() error {
	err := s.db.Close()
	if s.writer != nil {
		err = errors.Join(err, s.writer.close())
	}
	return err
}

// each visits the rows of a query, which it scans into the same places.
func (s *Store) each(ctx context.Context, query string, args, into []any, visit func() error) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err == nil {
		err = eachRow(rows, into, visit)
	}
	return s.noting(err)
}

func eachRow(rows *sql.Rows, into []any, visit func() error) error {
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// UndoLock is held alone by an undo. A call that may write waits until it could share it.
func UndoLock(state statedir.State) *flock.Flock {
	return flock.New(pathIn(state, undoLockName), flock.SetPermissions(0o600))
}
