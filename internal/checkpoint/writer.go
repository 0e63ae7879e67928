package checkpoint

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store"
)

const (
	// SQLite's own waiting backs off to 100 ms, and would miss the gaps between a batch's transactions.
	busyPoll = 250 * time.Microsecond
	// turnGap is the pause in long work in which another process can take its turn.
	turnGap = time.Millisecond
	// A log that a reader keeps from being emptied is tried again no sooner than this.
	drainPause = 100 * time.Millisecond
)

var errReadOnly = errors.New("the checkpoints are open only for reading")

// writer has the one connection that writes. Another moves the log into the database, which waits for the disk.
type writer struct {
	turn sync.Mutex
	db   *sql.DB
	tx   transaction

	drainer  *sql.DB
	logBytes int64 // the size to which the log is cut back
	due      chan struct{}
	stop     context.CancelFunc
	stopped  sync.WaitGroup
}

func newWriter(ctx context.Context, s *Store) (*writer, error) {
	w := &writer{logBytes: min(4<<20, s.space().total/32), due: make(chan struct{}, 1)}
	var err error
	w.drainer, err = s.connect(ctx, "cache_size(-64)")
	if err != nil {
		return nil, err
	}
	w.db, err = s.connect(ctx, "secure_delete(1)", "cache_size(-8192)", fmt.Sprintf("journal_size_limit(%d)", w.logBytes))
	if err != nil {
		return nil, errors.Join(err, w.drainer.Close())
	}
	w.tx = transaction{ctx: context.WithoutCancel(ctx), prepared: map[string]*sql.Stmt{}}
	w.tx.conn, err = w.db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, w.drainer.Close(), w.db.Close())
	}
	// With a rollback journal, a commit has to wait for the readers.
	if hostpath.Exists(s.path + "-wal") {
		w.tx.exec("PRAGMA busy_timeout = 0")
	}
	ctx, w.stop = context.WithCancel(w.tx.ctx)
	w.stopped.Go(func() { w.drainWhenDue(ctx, s) })
	return w, nil
}

func (w *writer) close() error {
	w.stop()
	w.stopped.Wait()
	w.turn.Lock()
	defer w.turn.Unlock()
	for _, statement := range w.tx.prepared {
		_ = statement.Close()
	}
	_ = w.tx.conn.Close() // fails only the second time
	return errors.Join(w.drainer.Close(), w.db.Close())
}

// write is for a caller who waits. It leaves the log to the background.
func (s *Store) write(ctx context.Context, change func(*transaction)) error {
	err := s.transact(ctx, change)
	if s.writer != nil && sizeOf(s.path+"-wal") > s.writer.logBytes {
		select {
		case s.writer.due <- struct{}{}:
		default:
		}
	}
	return err
}

// writeStep is for one of many transactions in a row, with which the background could never catch up.
func (s *Store) writeStep(ctx context.Context, change func(*transaction)) error {
	if err := s.transact(ctx, change); err != nil {
		return err
	}
	if sizeOf(s.path+"-wal") > 4*s.writer.logBytes {
		s.writer.drain(ctx, s, false)
	}
	time.Sleep(turnGap)
	return ctx.Err()
}

func (s *Store) transact(ctx context.Context, change func(*transaction)) error {
	if s.writer == nil {
		return errReadOnly
	}
	s.writer.turn.Lock()
	defer s.writer.turn.Unlock()
	tx := &s.writer.tx
	tx.begin(ctx)
	if tx.err == nil {
		tx.now = s.now().Unix()
		change(tx)
		tx.exec("COMMIT")
	}
	if tx.err == nil {
		return nil
	}
	_, _ = tx.conn.ExecContext(tx.ctx, "ROLLBACK") // some errors have done it already
	return s.noting(fmt.Errorf("%s: %w", s.path, tx.err))
}

func (w *writer) drainWhenDue(ctx context.Context, s *Store) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.due:
			w.drain(ctx, s, false)
		}
		select {
		case <-ctx.Done():
		case <-time.After(drainPause):
		}
	}
}

// drain holds up no writer while it copies. What it fails to move stays in the log. Wiping also cuts
// the log to nothing, since it may have copies of what was deleted.
func (w *writer) drain(ctx context.Context, s *Store, wipe bool) {
	// The second pass is short, so it is likely to end with nothing new in the log.
	for range 2 {
		_, _ = w.drainer.ExecContext(ctx, "PRAGMA wal_checkpoint(PASSIVE)")
	}
	if wipe {
		_, _ = w.drainer.ExecContext(ctx, "PRAGMA busy_timeout = 20; PRAGMA wal_checkpoint(TRUNCATE)")
	}
	// The write that begins the log anew waits for the disk, so let it be one that changes nothing.
	_ = s.transact(ctx, func(tx *transaction) { tx.exec("PRAGMA application_id = 0") })
}

// Sync puts all that has been stored on the disk.
func (s *Store) Sync(context.Context) error {
	if s.writer == nil {
		return errReadOnly
	}
	// SQLite has no lock on its log, and flushes whatever it moves out of it.
	if err := store.SyncFile(s.path + "-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir := filepath.Dir(s.path)
	return store.SyncFolders(dir, filepath.Dir(dir))
}

func sizeOf(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// transaction keeps its first error, and does nothing after it.
type transaction struct {
	ctx      context.Context // never ends, since the driver would watch it with a goroutine for each statement
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	now      int64
	err      error
}

func (tx *transaction) begin(ctx context.Context) {
	deadline := time.Now().Add(lockWait)
	for {
		tx.err = nil
		tx.exec("BEGIN IMMEDIATE")
		if !sqlite.HasCode(tx.err, sqlitelib.SQLITE_BUSY) || ctx.Err() != nil || time.Now().After(deadline) {
			return
		}
		time.Sleep(busyPoll)
	}
}

func (tx *transaction) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// statement is nil after an error.
func (tx *transaction) statement(query string) *sql.Stmt {
	if tx.err != nil {
		return nil
	}
	statement := tx.prepared[query]
	if statement == nil {
		statement, tx.err = tx.conn.PrepareContext(tx.ctx, query)
		if tx.err == nil {
			tx.prepared[query] = statement
		}
	}
	return statement
}

// exec reports whether a row was changed.
func (tx *transaction) exec(query string, args ...any) bool {
	statement := tx.statement(query)
	if statement == nil {
		return false
	}
	result, err := statement.ExecContext(tx.ctx, args...)
	if err != nil {
		tx.fail(err)
		return false
	}
	changed, _ := result.RowsAffected()
	return changed > 0
}

func (tx *transaction) each(query string, args, into []any, visit func() error) {
	statement := tx.statement(query)
	if statement == nil {
		return
	}
	rows, err := statement.QueryContext(tx.ctx, args...)
	if err == nil {
		err = eachRow(rows, into, visit)
	}
	tx.fail(err)
}

// value gives the one column of a query's one row, or zero.
func value[T any](tx *transaction, query string, args ...any) (found T) {
	tx.each(query, args, []any{&found}, func() error { return nil })
	return found
}
