package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

// database is one SQLite file of the state directory.
type database struct {
	state      statedir.State
	name, path string
	tables     []*sqlite.Table // those that the migration reads or writes

	found      bool
	checked    bool
	unfinished bool  // has a journal that only a writer can roll back
	problem    error // why it is left as it is
	entries    int   // legacy Workboard entries

	fileSystem string
	stamp      fileStamp // as this run last left it

	session *exclusive.Session
	db      *sql.DB   // nil when the connection is the session's
	conn    *sql.Conn // nil when the file is absent or set aside
	writer  *sqlite.Writer
	staged  bool // being built under another name
}

func (d *database) read(ctx context.Context) error {
	if size(d.path) == 0 && size(d.path+"-wal") > 0 {
		// SQLite would delete that -wal.
		return fmt.Errorf("%w: the file is missing or empty, but its -wal is there", errCorrupt)
	}
	d.found = exists(d.path)
	if !d.found {
		return nil
	}
	if exists(d.path+"-wal") && exists(d.path+"-shm") {
		// After a crash, an ordinary reader would rebuild the -shm file.
		query := url.Values{"mode": {"ro"}, "readonly_shm": {"1"}, "_pragma": {"busy_timeout(5000)"}}
		if db, err := sqlite.Open(ctx, d.path, query); err == nil {
			return d.use(ctx, db, nil)
		}
	}
	db, err := sqlite.OpenToRead(ctx, d.path)
	return d.use(ctx, db, err)
}

func (d *database) lock(ctx context.Context) (err error) {
	d.found = exists(d.path)
	if !d.found {
		return nil
	}
	d.conn, err = d.session.Open(ctx, d.name)
	if err != nil {
		return err
	}
	return d.settle(ctx)
}

func (d *database) use(ctx context.Context, db *sql.DB, err error) error {
	if err != nil {
		return err
	}
	d.db = db
	d.conn, err = db.Conn(ctx)
	return err
}

func (d *database) exec(ctx context.Context, query string, args ...any) error {
	if _, err := d.conn.ExecContext(ctx, query, args...); err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	return nil
}

// begin starts the transaction in which a target gets its rows. An absent target is built
// under another name, so it needs no journal and never exists half made.
func (d *database) begin(ctx context.Context, cacheBytes int64) error {
	if d.conn == nil {
		staging := d.path + backup.StagingSuffix
		if err := errors.Join(d.removeStaging(), sqlite.CreateEmpty(staging)); err != nil {
			return err
		}
		d.staged = true
		db, err := sqlite.Open(ctx, staging, url.Values{
			"mode": {"rw"}, "_pragma": {"journal_mode(MEMORY)", "synchronous(OFF)"},
		})
		if err := d.use(ctx, db, err); err != nil {
			return err
		}
	} else if err := d.unchanged(); err != nil {
		return err
	}
	d.writer = sqlite.NewWriter(d.conn)
	return d.exec(ctx, fmt.Sprintf("PRAGMA cache_size = -%d; BEGIN IMMEDIATE", cacheBytes>>10))
}

// postponeIndexes leaves the indexes of a staged database to a function that is called after its rows.
// Those go to disk meanwhile, which shortens the wait in [database.commit].
func (d *database) postponeIndexes(ctx context.Context) (build func() error, err error) {
	if !d.staged {
		return func() error { return nil }, nil
	}
	restore, err := sqlite.PostponeIndexes(ctx, d.conn)
	return func() error {
		if err := d.exec(ctx, "COMMIT; BEGIN IMMEDIATE"); err != nil {
			return err
		}
		var group errgroup.Group
		// No other process opens the staging file, so the lock that this drops is not missed.
		group.Go(func() error { return store.SyncFile(d.path + backup.StagingSuffix) })
		group.Go(restore)
		return group.Wait()
	}, err
}

func (d *database) commit(ctx context.Context) error {
	if d.writer == nil {
		return nil
	}
	d.writer.Close()
	if err := d.exec(ctx, "COMMIT"); err != nil {
		return err
	}
	if !d.staged {
		return d.settle(ctx)
	}
	staging := d.path + backup.StagingSuffix
	if err := errors.Join(d.exec(ctx, "PRAGMA journal_mode = "+sqlite.JournalMode(d.fileSystem)), d.close(),
		store.SyncFile(staging)); err != nil {
		return err
	}
	if exists(d.path) {
		return fmt.Errorf("%w: another process has just created %s", ErrInUse, d.path)
	}
	if err := backup.Move(d.state, staging, d.path); err != nil {
		return err
	}
	d.staged = false
	return d.lock(ctx)
}

// close rolls back whatever is not committed.
func (d *database) close() error {
	if d.writer != nil {
		d.writer.Close()
	}
	var err error
	if d.conn != nil {
		err = d.conn.Close()
	}
	if d.db != nil {
		err = errors.Join(err, d.db.Close())
	} else if d.conn != nil {
		err = errors.Join(err, d.session.Release(d.name))
	}
	d.conn, d.db = nil, nil
	return err
}

func (d *database) discard() {
	_ = d.close()
	if d.staged {
		_ = d.removeStaging()
	}
}

func (d *database) removeStaging() (err error) {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		err = errors.Join(err, os.RemoveAll(d.path+backup.StagingSuffix+suffix))
	}
	return err
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
