package doctor

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

// Restoration is what putting a backup back would do, or did.
type Restoration struct {
	// Backups lists all of them, newest first.
	Backups []Backup `json:"backups"`
	// Backup is the id of the one that is put back. It is empty when nothing is left to undo.
	Backup string         `json:"backup,omitempty"`
	Files  []RestoredFile `json:"files"`
	// NewerWork lists what is undone beside the backup's own run.
	NewerWork []Work `json:"newerWork"`
	// Kept is the id of the backup of the state that [Restore] replaced.
	Kept string `json:"kept,omitempty"`
}

// RestoredFile is one database, named relative to the state directory.
type RestoredFile struct {
	File   string `json:"file"`
	Action string `json:"action"`          // "rewind", "bring_back" or "set_aside"
	Aside  string `json:"aside,omitempty"` // its new name, once it is set aside
}

// Work is a record that was written after a backup's run.
type Work struct {
	Kind   string `json:"kind"` // "card", "board", "subscription", "flow", "task" or "entry"
	ID     string `json:"id"`
	Title  string `json:"title"`
	Change string `json:"change"` // "added", "changed" or "deleted"
}

// PlanRestore says what [Restore] would do. It changes nothing. If the backup cannot be used,
// the result still lists them all.
func PlanRestore(ctx context.Context, options Options, id string) (Restoration, error) {
	state, err := locate(options)
	if err != nil {
		return Restoration{}, err
	}
	var opened []func() error
	defer func() {
		for _, closeIt := range slices.Backward(opened) {
			_ = closeIt()
		}
	}()
	r, _, _, err := planRestore(ctx, state, id, func(ctx context.Context, name string) (*sql.Conn, error) {
		db, err := sqlite.OpenToRead(ctx, state.Path(name))
		if err != nil {
			return nil, err
		}
		opened = append(opened, db.Close)
		conn, err := db.Conn(ctx)
		if err != nil {
			return nil, err
		}
		opened = append(opened, conn.Close)
		return conn, exclusive.CheckSchema(ctx, name, conn)
	})
	return r, err
}

// Restore puts back the backup with the id or, given none, undoes the newest run that is not
// undone yet. It first checks the checksums and backs up the present state. After an error or a
// kill nothing is lost, and the same call finishes the job.
func Restore(ctx context.Context, options Options, id string) (r Restoration, err error) {
	state, err := locate(options)
	if err != nil {
		return r, err
	}
	if all, err := backup.List(state); len(all) == 0 {
		return r, errors.Join(err, fmt.Errorf("%s has no backup to restore", state.Dir))
	}
	session, err := exclusive.Begin(ctx, state)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	r, chosen, steps, err := planRestore(ctx, state, id, session.Open)
	if err != nil || r.Backup == "" {
		return r, err
	}
	r.Kept, err = chosen.PutBack(ctx, state, session, steps)
	if err != nil {
		return r, err
	}
	all, err := backup.List(state)
	r.Backups, r.Files = describeBackups(all), describeSteps(steps)
	return r, err
}

func planRestore(
	ctx context.Context, state statedir.State, id string, open backup.Opener,
) (r Restoration, chosen backup.Backup, steps []backup.Step, err error) {
	all, err := backup.List(state)
	if err != nil {
		return r, chosen, nil, err
	}
	r = Restoration{Backups: describeBackups(all), Files: []RestoredFile{}, NewerWork: []Work{}}
	for _, b := range all {
		if b.ID == id || id == "" && b.Action != backup.Restore && !b.Undone {
			chosen = b
		}
	}
	if chosen.ID == "" {
		if id != "" {
			err = fmt.Errorf("no backup has the id %q; %s lists them", id, state.Shell().Remit("doctor restore"))
		}
		return r, chosen, nil, err
	}
	if err := chosen.Verify(); err != nil {
		return r, chosen, nil, err
	}
	steps, err = chosen.Steps(ctx, open)
	if err != nil {
		return r, chosen, nil, withMoveHint(err)
	}
	work, err := chosen.NewerWork(ctx, steps)
	if err != nil {
		return r, chosen, nil, withMoveHint(err)
	}
	r.Backup, r.Files = chosen.ID, describeSteps(steps)
	for _, w := range work {
		r.NewerWork = append(r.NewerWork, Work(w))
	}
	return r, chosen, steps, nil
}

func withMoveHint(err error) error {
	if sqlite.HasCode(err, sqlitelib.SQLITE_CORRUPT, sqlitelib.SQLITE_NOTADB) {
		return fmt.Errorf("%w\nMove that file elsewhere, with its -wal and -shm, and the backup's copy can take its place",
			err)
	}
	return err
}

func describeSteps(steps []backup.Step) []RestoredFile {
	files := []RestoredFile{}
	for _, step := range steps {
		files = append(files, RestoredFile{step.Path, step.Action, step.Aside})
	}
	return files
}
