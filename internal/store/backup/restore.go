package backup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store"
)

// Locks is the sole use of a state directory's databases.
type Locks interface {
	Open(ctx context.Context, name string) (*sql.Conn, error)
	Release(name string) error
}

// PutBack backs up the present state, then takes the steps, and gives the new backup's id.
// Each step is atomic and can be taken again, so the same call finishes one that was stopped.
func (b Backup) PutBack(ctx context.Context, state statedir.State, locks Locks, steps []Step) (string, error) {
	var present []Database
	for _, step := range steps {
		present = append(present, Database{Path: step.Path, Tables: rewound(step.Tables), Conn: step.conn})
	}
	folder, err := Take(ctx, state, Restore, time.Now(), present)
	if err != nil {
		return "", fmt.Errorf("could not back up the present state: %w", err)
	}
	id := filepath.Base(folder)
	for i, step := range steps {
		switch step.Action {
		case actionBringBack:
			err = b.bringBack(ctx, state, step.File)
			if err == nil {
				_, err = locks.Open(ctx, step.Path)
			}
		case actionRewind:
			err = b.rewind(ctx, step.conn, step.File)
		case actionSetAside:
			steps[i].Aside = step.Path + ".set-aside." + id
			err = setAside(ctx, state, locks, steps[i])
		}
		if err != nil {
			return "", fmt.Errorf("could not restore %s: %w\nNothing is lost. To finish: %s",
				step.Path, err, state.Shell().Remit("doctor restore", b.ID, "--yes"))
		}
	}
	return id, format.Write(filepath.Join(folder, receiptName), &receipt{Backup: b.ID})
}

func (b Backup) bringBack(ctx context.Context, state statedir.State, file File) error {
	path := state.Path(file.Path)
	staging := path + StagingSuffix
	if err := errors.Join(nothingBeside(path), os.RemoveAll(staging), sqlite.CreateEmpty(staging)); err != nil {
		return err
	}
	defer os.Remove(staging)
	out, err := os.OpenFile(staging, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(b.read(file, out), out.Close()); err != nil {
		return err
	}
	// remit leaves a sidecar with other plugins' state in place. If it has gone, OpenClaw has
	// imported that state, and must not be offered the old values again.
	if _, err := os.Stat(state.Path(statedir.SharedDB)); err == nil && file.Path == statedir.EntriesSidecar {
		db, err := sqlite.Open(ctx, staging, url.Values{"mode": {"rw"}, "_pragma": {"journal_mode(MEMORY)"}})
		if err != nil {
			return err
		}
		_, err = db.ExecContext(ctx, "DELETE FROM "+entriesTable+" WHERE NOT ("+ownEntries+")")
		if err := errors.Join(err, db.Close()); err != nil {
			return err
		}
	}
	if err := store.SyncFile(staging); err != nil {
		return err
	}
	if hostpath.Exists(path) {
		return fmt.Errorf("%w: another process has just created %s", statedir.ErrInUse, path)
	}
	return Move(state, staging, path)
}

func setAside(ctx context.Context, state statedir.State, locks Locks, step Step) error {
	path := state.Path(step.Path)
	_, err := step.conn.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	if err := errors.Join(err, locks.Release(step.Path), nothingBeside(path)); err != nil {
		return err
	}
	return errors.Join(Move(state, path, state.Path(step.Aside)), os.RemoveAll(path+"-shm"))
}

// nothingBeside fails if a rename would part a database from its journal, or give it another's.
func nothingBeside(path string) error {
	for _, journal := range []string{path + "-wal", path + "-journal"} {
		if info, err := os.Stat(journal); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s is in the way; if no process has it open, move it elsewhere", journal)
		}
	}
	return nil
}
