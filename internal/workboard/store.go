package workboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"time"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
)

// Store is the board of one state directory. It keeps no connection and no card between
// transactions, so it sees every write of a Gateway beside it and never keeps a doctor out.
type Store struct {
	State openclaw.State
	Actor Actor
	// Clock stands in for [time.Now] in tests.
	Clock func() time.Time
	// OnDamage hears of each card that a list left out.
	OnDamage func(Damage)
}

// Read runs a function that only reads. A board that does not exist is empty, and is not created.
func (s Store) Read(ctx context.Context, run func(*Tx) error) error {
	db, err := openclaw.ReadDB(ctx, s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return s.onEmptyBoard(ctx, run)
	}
	if err != nil {
		return err
	}
	defer db.Close()
	if columns, err := openclaw.Columns(ctx, db, CardsTable.Name); err == nil && len(columns) == 0 {
		return s.onEmptyBoard(ctx, run)
	}
	return s.transact(ctx, db, openclaw.Reading, run)
}

// Write runs a function under the write lock. It must do nothing but use the transaction: on a
// board that does not exist yet it is tried once beforehand, so that a refusal creates nothing.
func (s Store) Write(ctx context.Context, run func(*Tx) error) error {
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		if err := s.onEmptyBoard(ctx, run); err != nil {
			return err
		}
	}
	return s.underLock(ctx, openclaw.Writing, run)
}

// Rehearse is [Store.Write] with the writes dropped at the end.
func (s Store) Rehearse(ctx context.Context, run func(*Tx) error) error {
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		return s.onEmptyBoard(ctx, run)
	}
	return s.underLock(ctx, openclaw.Rehearsing, run)
}

func (s Store) path() string { return s.State.Path(openclaw.BoardDB) }

func (s Store) onEmptyBoard(ctx context.Context, run func(*Tx) error) error {
	db, err := sql.Open("sqlite", "file::memory:?_pragma=foreign_keys(1)")
	if err != nil {
		return err
	}
	defer db.Close()
	return s.transact(ctx, db, openclaw.Rehearsing, run)
}

func (s Store) underLock(ctx context.Context, kind openclaw.Transaction, run func(*Tx) error) error {
	path := s.path()
	if !hostpath.Contains(hostpath.Canon(s.State.Dir), hostpath.Canon(path)) {
		return fmt.Errorf("%s leads out of the state directory, where remit writes nothing", path)
	}
	if err := s.create(ctx); err != nil {
		return err
	}
	pragmas := []string{"busy_timeout(10000)", "foreign_keys(1)", "synchronous(NORMAL)"}
	db, err := openclaw.OpenDB(ctx, path, url.Values{"mode": {"rw"}, "_pragma": pragmas})
	if err != nil {
		return err
	}
	defer db.Close()
	return s.transact(ctx, db, kind, run)
}

// create makes the board if it is absent.
func (s Store) create(ctx context.Context) error {
	if _, err := os.Stat(s.path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return openclaw.CreateDB(ctx, s.path(), func(db *sql.DB) error {
		return s.transact(ctx, db, openclaw.Writing, func(*Tx) error { return nil })
	})
}

func (s Store) transact(ctx context.Context, db *sql.DB, kind openclaw.Transaction, run func(*Tx) error) error {
	tx := &Tx{Actor: s.Actor}
	err := kind.Run(ctx, db, s.path(), func(ctx context.Context, conn *sql.Conn) error {
		now := time.Now() // only now, so that a write that waited is not dated before the one it waited for
		if s.Clock != nil {
			now = s.Clock()
		}
		tx.Now, tx.ctx, tx.conn = now.UnixMilli(), ctx, conn
		if kind != openclaw.Reading {
			if err := tx.prepareSchema(now); err != nil {
				return err
			}
		}
		return run(tx)
	})
	if s.OnDamage != nil {
		for _, damage := range tx.Damaged {
			s.OnDamage(damage)
		}
	}
	return err
}
