package backup

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store"
)

// Take makes a backup and gives its folder, which gets its name only once all of it is on disk.
// The caller holds the Gateway guard.
func Take(
	ctx context.Context, state statedir.State, action string, now time.Time, databases []Database,
) (string, error) {
	draft, err := Copy(ctx, state, action, now, databases)
	if err != nil {
		return "", err
	}
	return draft.Seal()
}

// Draft is a backup whose copies are made, but may not be on disk. Nothing may be committed until it is sealed.
type Draft struct {
	state    statedir.State
	manifest Manifest
}

// Copy is the part of [Take] that uses the databases.
func Copy(
	ctx context.Context, state statedir.State, action string, now time.Time, databases []Database,
) (*Draft, error) {
	d := &Draft{state, Manifest{Sequence: 1, Action: action, CreatedAt: now.UTC()}}
	if err := d.copy(ctx, databases); err != nil {
		d.Discard()
		return nil, err
	}
	return d, nil
}

func (d *Draft) path(name string) string { return filepath.Join(d.state.Path(Dir, partial), name) }

func (d *Draft) copy(ctx context.Context, databases []Database) error {
	if err := os.RemoveAll(d.path(".")); err != nil {
		return err
	}
	if _, err := fileowner.MkdirAll(d.path(".")); err != nil {
		return err
	}
	if err := os.Chmod(d.state.Path(statedir.RemitDir), 0o700); err != nil {
		return err
	}
	earlier, err := List(d.state)
	if err != nil {
		return err
	}
	if len(earlier) > 0 {
		d.manifest.Sequence += earlier[len(earlier)-1].Sequence
	}
	for _, database := range databases {
		file := File{Path: database.Path, Tables: database.Tables}
		if database.Conn != nil {
			file.Copy = strings.ReplaceAll(database.Path, "/", "_")
			if err := copyDatabase(ctx, database.Conn, d.path(file.Copy)); err != nil {
				return fmt.Errorf("%s: %w", database.Path, err)
			}
		}
		d.manifest.Files = append(d.manifest.Files, file)
	}
	return nil
}

// copyDatabase goes through SQLite, which includes what is still in the WAL. It leaves the copy to be synced
// once, where SQLite would wait for the disk many times.
func copyDatabase(ctx context.Context, conn *sql.Conn, path string) error {
	if err := sqlite.CreateEmpty(path); err != nil {
		return err
	}
	var level int
	if err := conn.QueryRowContext(ctx, "PRAGMA synchronous").Scan(&level); err != nil {
		return err
	}
	_, err := conn.ExecContext(ctx, "PRAGMA synchronous = OFF; VACUUM INTO ?", path)
	_, restoring := conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprint("PRAGMA synchronous = ", level))
	return errors.Join(err, restoring)
}

// Seal is the rest of [Take]. It uses no database, so it can run beside other work.
func (d *Draft) Seal() (string, error) {
	defer d.Discard()
	for i := range d.manifest.Files {
		file := &d.manifest.Files[i]
		if err := d.sealCopy(file); err != nil {
			return "", fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	if err := format.Write(d.path(manifestName), &d.manifest); err != nil {
		return "", err
	}
	folder := d.state.Path(Dir, d.manifest.CreatedAt.Format("20060102T150405.000000Z"))
	if err := os.Rename(d.path("."), folder); err != nil {
		return "", err
	}
	return folder, store.SyncFolders(d.state.Path(Dir), d.state.Dir)
}

// sealCopy notes a copy's size and checksum, and puts it on disk.
func (d *Draft) sealCopy(file *File) error {
	if file.Copy == "" {
		return nil
	}
	content, err := os.OpenFile(d.path(file.Copy), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer content.Close()
	sum := sha256.New()
	file.Size, err = io.Copy(sum, content)
	file.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return errors.Join(err, content.Sync())
}

// Discard removes a draft. After [Draft.Seal] it does nothing.
func (d *Draft) Discard() { _ = os.RemoveAll(d.path(".")) }
