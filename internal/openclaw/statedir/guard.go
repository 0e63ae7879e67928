package statedir

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/sqlite"
)

// GuardFile is the guard that [State.HoldGuard] creates, for [State.Path]. Root takes the one of
// the state's owner, since that is where the owner's Gateway looks.
func (s State) GuardFile() string {
	folder, uid := "openclaw", os.Getuid()
	if info, err := os.Stat(s.Dir); err == nil && uid == 0 {
		uid, _, _ = fileowner.IDs(info)
	}
	if uid >= 0 {
		folder = fmt.Sprint("openclaw-", uid)
	}
	return "tmp/" + folder + "/" + stateLock + ".sqlite"
}

// Guard keeps a Gateway, and another remit, from starting on a state directory.
type Guard struct {
	held []*sql.DB
	// Lent is true when OpenClaw's doctor has started this process, and waits for it with databases open.
	Lent bool
}

// InsideDoctor is set in the environment of a remit that OpenClaw's doctor has started. An older
// doctor holds no lock to be known by, so remit takes the guard itself.
const InsideDoctor = "REMIT_INSIDE_OPENCLAW_DOCTOR"

// HoldGuard takes the Gateway's own guard, and any other that a release has left for this state.
// Releases before 2026.7.2 have no guard: only [LockDB] keeps those out.
func (s State) HoldGuard(ctx context.Context) (*Guard, error) {
	if owner, ok := s.LockOwner(); owner.StartedRemit() {
		return &Guard{Lent: true}, nil
	} else if ok {
		return nil, fmt.Errorf("%w: %s", ErrInUse, owner)
	}
	own := s.Path(s.GuardFile())
	if err := sqlite.CreateEmpty(own); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	paths := []string{own}
	for _, path := range s.lockFiles() {
		if _, err := os.Stat(path + ".sqlite"); err == nil && !slices.Contains(paths, path+".sqlite") {
			paths = append(paths, path+".sqlite")
		}
	}
	guard := &Guard{Lent: s.getenv(InsideDoctor) != ""}
	for _, path := range paths {
		db, err := sqlite.Open(ctx, path, url.Values{"mode": {"rw"}, "_pragma": {"journal_mode(MEMORY)"}})
		if err == nil {
			guard.held = append(guard.held, db)
			_, err = db.ExecContext(ctx, "BEGIN EXCLUSIVE")
		}
		if sqlite.HasCode(err, sqlitelib.SQLITE_BUSY) {
			err = fmt.Errorf("%w: a Gateway or another doctor holds %s", ErrInUse, path)
		} else if path != own {
			continue // another user's leftover that cannot be opened says nothing
		}
		if err != nil {
			guard.Release()
			return nil, err
		}
	}
	return guard, nil
}

// Release lets a Gateway start again. The guard's file stays, as OpenClaw's does.
func (g *Guard) Release() {
	for _, db := range g.held {
		_ = db.Close()
	}
	g.held = nil
}

// LockDB opens an existing database for writing and shuts every other process out until it is
// closed. It fails with [ErrInUse] if one has a WAL database open, even idle.
func LockDB(ctx context.Context, path string) (*sql.DB, error) {
	db, err := sqlite.Open(ctx, path, url.Values{
		"mode": {"rw"}, "_pragma": {"busy_timeout(250)", "locking_mode(EXCLUSIVE)"},
	})
	if err == nil {
		_, err = db.ExecContext(ctx, "PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; COMMIT")
		if err != nil {
			_ = db.Close()
			db, err = nil, fmt.Errorf("lock %s: %w", path, err)
		}
	}
	if sqlite.HasCode(err, sqlitelib.SQLITE_BUSY) {
		return nil, fmt.Errorf("%w: another process has %s open", ErrInUse, path)
	}
	return db, err
}

// AgentDatabases lists the databases that a Gateway opens for its agents. remit never writes them.
func (s State) AgentDatabases() []string {
	var paths []string
	for _, pattern := range []string{"agents/*/agent/*.sqlite", "memory/*.sqlite"} {
		names, _ := fs.Glob(os.DirFS(s.Dir), pattern) // fails only on a bad pattern
		for _, name := range names {
			paths = append(paths, s.Path(name))
		}
	}
	return paths
}
