// Package control changes flows and tasks: as their controller, to cancel them, and to maintain
// them. Start with [Store].
package control

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"time"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// Store is the flows and tasks of one state directory. It keeps nothing between calls.
// Reads may overlap. A change must run alone in its process: it may look for a Gateway, which drops
// the process's locks on OpenClaw's databases. The table of operations sees to that.
type Store struct {
	Location statedir.Location
	State    statedir.State
	// Agent, if set, may change only what its own sessions own.
	Agent string
	// Clock stands in for [time.Now] in tests.
	Clock func() time.Time
}

// Now is the time in Unix milliseconds.
func (s Store) Now() int64 {
	if s.Clock != nil {
		return s.Clock().UnixMilli()
	}
	return time.Now().UnixMilli()
}

// Registry reads every flow and task. A database that is absent is empty.
func (s Store) Registry(ctx context.Context) (*flows.Registry, error) {
	registry, err := flows.ReadRegistryFile(ctx, s.State)
	if errors.Is(err, fs.ErrNotExist) {
		return &flows.Registry{}, nil
	}
	return registry, err
}

// write runs a function in one transaction under the write lock. If it fails, nothing is written.
// It may run more than once, so it must do nothing but use the transaction.
func (s Store) write(ctx context.Context, run func(*tx) error) error {
	if err := s.State.CheckInside(statedir.SharedDB); err != nil {
		return err
	}
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		// Tried in memory first, so that what is refused or changes nothing creates nothing.
		if changed, err := s.rehearse(ctx, run); err != nil || !changed {
			return err
		}
		if err := s.create(ctx); err != nil {
			return err
		}
	}
	return s.writeKnowing(ctx, nil, run)
}

func (s Store) writeKnowing(ctx context.Context, beside *neighbor, run func(*tx) error) error {
	db, err := sqlite.Open(ctx, s.path(), url.Values{
		"mode": {"rw"}, "_pragma": {"busy_timeout(10000)", "foreign_keys(1)", "synchronous(FULL)"},
	})
	if err != nil {
		return err
	}
	err = s.transact(ctx, db, beside, run)
	_ = db.Close()
	if errors.Is(err, errNeighborUnknown) {
		return s.writeKnowing(ctx, findNeighbor(ctx, s.State), run)
	}
	return err
}

func (s Store) path() string { return s.State.Path(statedir.SharedDB) }

func (s Store) rehearse(ctx context.Context, run func(*tx) error) (changed bool, err error) {
	db, err := sqlite.InMemory(ctx, nil)
	if err != nil {
		return false, err
	}
	defer db.Close()
	err = s.transact(ctx, db, &neighbor{}, func(t *tx) error {
		if err := run(t); err != nil {
			return err
		}
		return t.conn.QueryRowContext(ctx, "SELECT total_changes() > 0").Scan(&changed)
	})
	return changed, err
}

// create makes an empty database at version 0, which OpenClaw completes.
func (s Store) create(ctx context.Context) error {
	return sqlite.Create(ctx, s.path(), func(db *sql.DB) error {
		return s.transact(ctx, db, nil, func(*tx) error { return nil })
	})
}

func (s Store) transact(ctx context.Context, db *sql.DB, beside *neighbor, run func(*tx) error) error {
	return sqlite.Writing.Run(ctx, db, s.path(), func(ctx context.Context, conn *sql.Conn) error {
		// The clock is read only now, so that a write that waited is not dated before the one it waited for.
		t := &tx{ctx: ctx, conn: conn, now: s.Now(), agent: s.Agent, state: s.State, beside: beside}
		if err := s.State.CheckFence(ctx, conn); err != nil {
			return err
		}
		if err := t.prepareSchema(); err != nil {
			return err
		}
		return run(t)
	})
}

func (t *tx) prepareSchema() error {
	version, err := flows.SchemaVersion(t.ctx, t.conn)
	if err := cmp.Or(err, statedir.CheckSchema(version, flows.NewestSchema)); err != nil {
		return fmt.Errorf("%s: %w; update remit", statedir.SharedDB, err)
	}
	if err := flows.EnsureSchema(t.ctx, t.conn); err != nil {
		return err
	}
	return t.prepareMarks()
}
