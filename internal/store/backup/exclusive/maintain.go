// Package exclusive gives a writer of the state directory sole use of it. Start with [Begin].
package exclusive

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
)

// Session is the sole use of a state directory, until [Session.Close].
type Session struct {
	state  statedir.State
	guard  *statedir.Guard
	locked map[string]*locked
	before map[string]bool // what the folders that a session may add to held at its start
}

type locked struct {
	db   *sql.DB
	conn *sql.Conn
}

// Begin holds the Gateway guard and locks every database that can be locked. It fails with
// [statedir.ErrInUse] if another process has the guard or a database, so it also finds a Gateway
// whose lock file is out of sight. The databases named in leave are watched but not opened.
func Begin(ctx context.Context, state statedir.State, leave ...string) (*Session, error) {
	for _, name := range []string{state.GuardFile(), backup.Dir} {
		if err := state.CheckInside(name); err != nil {
			return nil, err
		}
	}
	s := &Session{state: state, locked: map[string]*locked{}}
	s.before = s.listFolders()
	var err error
	s.guard, err = state.HoldGuard(ctx)
	if err == nil {
		err = s.lockAll(ctx, leave)
	}
	if shared := s.locked[statedir.SharedDB]; err == nil && shared != nil {
		err = state.CheckFence(ctx, shared.conn)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) lockAll(ctx context.Context, leave []string) error {
	watched := s.state.AgentDatabases()
	for _, name := range statedir.WritableDBs {
		if !slices.Contains(leave, name) {
			// Any other failure comes again for the caller who needs that database.
			switch _, err := s.Open(ctx, name); {
			case errors.Is(err, statedir.ErrInUse):
				return err
			case err == nil:
				continue
			}
		}
		watched = append(watched, s.state.Path(name))
	}
	for _, path := range watched {
		if !s.guard.Lent && statedir.OpenElsewhere(path) {
			return fmt.Errorf("%w: another process has %s open", statedir.ErrInUse, path)
		}
	}
	return ctx.Err()
}

// Open gives an existing database, by its slash-separated name in the state directory, locked and
// in the journal mode that it was found in. The session closes the connection. Errors match
// [os.ErrNotExist], [statedir.ErrOutside], [statedir.ErrNewer] or [statedir.ErrInUse], or are SQLite's.
func (s *Session) Open(ctx context.Context, name string) (_ *sql.Conn, err error) {
	held := s.locked[name]
	if held == nil {
		path := s.state.Path(name)
		if err := s.state.CheckInside(name); err != nil {
			return nil, err
		}
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		held = &locked{}
		if s.Shares(name) {
			held.db, err = sqlite.Open(ctx, path, url.Values{
				"mode": {"rw"}, "_pragma": {"busy_timeout(10000)", "synchronous(FULL)"},
			})
		} else {
			held.db, err = statedir.LockDB(ctx, path)
		}
		if err != nil {
			return nil, err
		}
		s.locked[name] = held
		if err := CheckSchema(ctx, name, held.db); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", name, err), s.Release(name))
		}
	}
	if held.conn == nil || errors.Is(held.conn.PingContext(ctx), sql.ErrConnDone) {
		held.conn, err = held.db.Conn(ctx)
	}
	return held.conn, err
}

// Shares reports whether the lender of the guard has the database open too, and may write its own tables.
func (s *Session) Shares(name string) bool { return s.guard.Lent && name == statedir.SharedDB }

// Release closes one database, so that its file can be renamed. It rolls back what is not committed.
func (s *Session) Release(name string) error {
	held := s.locked[name]
	if held == nil {
		return nil
	}
	delete(s.locked, name)
	if held.conn != nil {
		_ = held.conn.Close() // its user may have closed it
	}
	return held.db.Close()
}

// Close releases the databases, gives new files to the state's owner, and lets a Gateway start.
func (s *Session) Close() error {
	var err error
	for name := range s.locked {
		err = errors.Join(err, s.Release(name))
	}
	err = errors.Join(err, s.giveNewFiles())
	if s.guard != nil {
		s.guard.Release()
	}
	return err
}

// CheckSchema fails with [statedir.ErrNewer] if the named database is of a version that remit does not know.
func CheckSchema(ctx context.Context, name string, db sqlite.Querier) error {
	read, newest := flows.SchemaVersion, flows.NewestSchema
	if filepath.ToSlash(name) == statedir.BoardDB {
		read, newest = board.SchemaVersion, board.NewestSchema
	}
	version, err := read(ctx, db)
	return cmp.Or(err, statedir.CheckSchema(version, newest))
}
