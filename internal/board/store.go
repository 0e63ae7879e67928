package board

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
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// Store is the board of one state directory. It keeps no connection and no card between
// transactions, so it sees every write of a Gateway beside it and never keeps a doctor out.
type Store struct {
	State statedir.State
	Actor Actor
	// Clock stands in for [time.Now] in tests.
	Clock func() time.Time
	// OnDamage hears of each card that a list left out.
	OnDamage func(Damage)
	// OnOverflow hears of what a write had no room for on a card. With KeepAll, such a write is refused.
	OnOverflow func(Overflow)
	KeepAll    bool

	questions *questions // of the write in hand
	memory    *sql.DB    // stands in for the file during a rehearsal
}

// Read runs a function that only reads. A board that does not exist is empty, and is not created.
func (s Store) Read(ctx context.Context, run func(*Tx) error) error {
	if s.memory != nil {
		return s.Write(ctx, run)
	}
	db, err := sqlite.OpenToRead(ctx, s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return s.onEmptyBoard(ctx, run)
	}
	if err != nil {
		return err
	}
	defer db.Close()
	if columns, err := sqlite.Columns(ctx, db, CardsTable.Name); err == nil && len(columns) == 0 {
		return s.onEmptyBoard(ctx, run)
	}
	return s.transact(ctx, db, sqlite.Reading, run)
}

// Write runs a function under the write lock. It must do nothing but use the transaction, since it
// may run more than once: see [questions]. On a board that does not exist yet it is tried
// beforehand, so that a refusal creates nothing.
func (s Store) Write(ctx context.Context, run func(*Tx) error) error {
	s.questions = newQuestions(ctx, s.Actor)
	if s.memory != nil {
		return s.transact(ctx, s.memory, sqlite.Writing, run)
	}
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		if err := s.onEmptyBoard(ctx, run); err != nil {
			return err
		}
	}
	return s.underLock(ctx, run)
}

// OnCopy hands a function a store whose writes go to a copy of the board in memory, and are dropped
// at the end. It takes no write lock.
func (s Store) OnCopy(ctx context.Context, run func(Store) error) error {
	db, err := sqlite.OpenToRead(ctx, s.path())
	if err == nil {
		defer db.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.memory, err = sqlite.InMemory(ctx, db)
	if err != nil {
		return err
	}
	defer s.memory.Close()
	s.OnOverflow = nil
	return run(s)
}

// Rehearse is one [Store.Write] on a copy.
func (s Store) Rehearse(ctx context.Context, run func(*Tx) error) error {
	return s.OnCopy(ctx, func(rehearsal Store) error { return rehearsal.Write(ctx, run) })
}

func (s Store) path() string { return s.State.Path(statedir.BoardDB) }

func (s Store) onEmptyBoard(ctx context.Context, run func(*Tx) error) error {
	db, err := sqlite.InMemory(ctx, nil)
	if err != nil {
		return err
	}
	defer db.Close()
	s.OnOverflow = nil
	return s.transact(ctx, db, sqlite.Writing, run)
}

func (s Store) underLock(ctx context.Context, run func(*Tx) error) error {
	path := s.path()
	if !hostpath.Contains(hostpath.Canon(s.State.Dir), hostpath.Canon(path)) {
		return fmt.Errorf("%s leads out of the state directory, where remit writes nothing", path)
	}
	if err := s.State.Fence(ctx); err != nil {
		return err
	}
	if err := s.create(ctx); err != nil {
		return err
	}
	pragmas := []string{"busy_timeout(10000)", "foreign_keys(1)", "synchronous(NORMAL)"}
	db, err := sqlite.Open(ctx, path, url.Values{"mode": {"rw"}, "_pragma": pragmas})
	if err != nil {
		return err
	}
	defer db.Close()
	return s.transact(ctx, db, sqlite.Writing, run)
}

// create makes the board if it is absent.
func (s Store) create(ctx context.Context) error {
	if _, err := os.Stat(s.path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return sqlite.Create(ctx, s.path(), func(db *sql.DB) error {
		return s.transact(ctx, db, sqlite.Writing, func(*Tx) error { return nil })
	})
}

func (s Store) transact(ctx context.Context, db *sql.DB, kind sqlite.Transaction, run func(*Tx) error) error {
	if s.questions == nil {
		s.questions = newQuestions(ctx, s.Actor)
	}
	var tx Tx
	err := s.questions.settle(func() error {
		return kind.Run(ctx, db, s.path(), func(ctx context.Context, conn *sql.Conn) error {
			now := time.Now() // only now, so that a write that waited is not dated before the one it waited for
			if s.Clock != nil {
				now = s.Clock()
			}
			tx = Tx{
				state: s.State,
				Now:   now.UnixMilli(), Actor: s.Actor, ctx: ctx, conn: conn, reader: sqlite.NewReader(conn),
				questions: s.questions,
			}
			if kind != sqlite.Reading {
				if err := tx.prepareSchema(now); err != nil {
					return err
				}
			}
			switch err := run(&tx); {
			case err != nil:
				return err
			case len(s.questions.waiting) > 0:
				return errUnanswered
			case s.KeepAll && len(tx.overflows) > 0:
				return refuse("the card is full: it has no room for %s", tx.overflows[0].What)
			}
			return nil
		})
	})
	if err == nil && s.OnOverflow != nil {
		for _, overflow := range tx.overflows {
			s.OnOverflow(overflow)
		}
	}
	if s.OnDamage != nil {
		for _, damage := range tx.Damaged {
			s.OnDamage(damage)
		}
	}
	return err
}
