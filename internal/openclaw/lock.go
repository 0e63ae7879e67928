package openclaw

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/owner"
)

// ErrInUse is returned by [State.HoldGuard] and [LockDB] when another process has the state.
var ErrInUse = errors.New("the state directory is in use")

// LockOwner is a live process named by one of OpenClaw's lock files.
type LockOwner struct {
	PID       int    `json:"pid"`
	StartTime *int64 `json:"startTime"`
	Role      string `json:"role"`
}

func (o LockOwner) String() string {
	return fmt.Sprintf("OpenClaw is running (%s, pid %d)", cmp.Or(o.Role, "gateway"), o.PID)
}

// LockOwner finds a running Gateway by its lock files, and changes nothing.
// One whose files or process are out of sight is found only by [State.HoldGuard] or [LockDB].
func (s State) LockOwner() (LockOwner, bool) {
	for _, path := range s.lockFiles() {
		// A lock file outlives a killed owner, so only a live process counts.
		var owner LockOwner
		if ReadLock(path, &owner) && owner.PID > 0 && owner.alive() {
			return owner, true
		}
	}
	return LockOwner{}, false
}

// ReadLock fills a value with JSON tags from one of OpenClaw's lock files, and reports whether it could.
func ReadLock(path string, into any) bool {
	text, err := ReadText(path, maxLockBytes)
	return err == nil && json.Unmarshal([]byte(text), into) == nil
}

// lockFiles lists where each release, run by any user, would keep its locks on this state.
func (s State) lockFiles() []string {
	short := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return hex.EncodeToString(sum[:4])
	}
	resolved, err := filepath.EvalSymlinks(s.Dir)
	if err != nil {
		resolved = s.Dir
	}
	byConfig := "gateway." + short(s.ConfigPath) + ".lock"
	temp := cmp.Or(s.getenv("TMPDIR"), s.getenv("TMP"), s.getenv("TEMP"), os.TempDir())
	var paths []string
	for _, place := range [][2]string{{s.Path("tmp"), stateLock}, {temp, "gateway.state." + short(resolved) + ".lock"}} {
		folders, _ := os.ReadDir(place[0])
		for _, folder := range folders {
			if name := folder.Name(); name == "openclaw" || strings.HasPrefix(name, "openclaw-") {
				paths = append(paths, filepath.Join(place[0], name, byConfig), filepath.Join(place[0], name, place[1]))
			}
		}
	}
	return paths
}

const (
	stateLock    = "gateway.state.lock"
	maxLockBytes = 1 << 20
)

// GuardFile is the guard that [State.HoldGuard] creates, for [State.Path]. Root takes the one of
// the state's owner, since that is where the owner's Gateway looks.
func (s State) GuardFile() string {
	folder, uid := "openclaw", os.Getuid()
	if info, err := os.Stat(s.Dir); err == nil && uid == 0 {
		uid, _, _ = owner.IDs(info)
	}
	if uid >= 0 {
		folder = fmt.Sprint("openclaw-", uid)
	}
	return "tmp/" + folder + "/" + stateLock + ".sqlite"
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

// Guard keeps a Gateway, and another remit, from starting on a state directory.
type Guard struct{ held []*sql.DB }

// HoldGuard takes the Gateway's own guard, and any other that a release has left for this state.
// Releases before 2026.7.2 have no guard: only [LockDB] keeps those out.
func (s State) HoldGuard(ctx context.Context) (*Guard, error) {
	if owner, ok := s.LockOwner(); ok {
		return nil, fmt.Errorf("%w: %s", ErrInUse, owner)
	}
	own := s.Path(s.GuardFile())
	if err := CreateEmpty(own); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	paths := []string{own}
	for _, path := range s.lockFiles() {
		if _, err := os.Stat(path + ".sqlite"); err == nil && !slices.Contains(paths, path+".sqlite") {
			paths = append(paths, path+".sqlite")
		}
	}
	guard := &Guard{}
	for _, path := range paths {
		db, err := OpenDB(ctx, path, url.Values{"mode": {"rw"}, "_pragma": {"journal_mode(MEMORY)"}})
		if err == nil {
			guard.held = append(guard.held, db)
			_, err = db.ExecContext(ctx, "BEGIN EXCLUSIVE")
		}
		if HasCode(err, sqlitelib.SQLITE_BUSY) {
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
	db, err := OpenDB(ctx, path, url.Values{"mode": {"rw"}, "_pragma": {"busy_timeout(250)", "locking_mode(EXCLUSIVE)"}})
	if err == nil {
		if _, err = db.ExecContext(ctx, "PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; COMMIT"); err != nil {
			_ = db.Close()
			db, err = nil, fmt.Errorf("lock %s: %w", path, err)
		}
	}
	if HasCode(err, sqlitelib.SQLITE_BUSY) {
		return nil, fmt.Errorf("%w: another process has %s open", ErrInUse, path)
	}
	return db, err
}

// CreateEmpty makes a new private file, and its folders, so that SQLite does not make a public one.
// Under root they go to the owner of the folder above, as do the -wal and -shm that SQLite adds.
func CreateEmpty(path string) error {
	like, err := owner.MkdirAll(filepath.Dir(path))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), owner.Give(path, like))
}
