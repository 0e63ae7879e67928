// Package backup keeps copies of databases, with a manifest, before remit changes them.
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

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/sqlite"

	"github.com/remit/remit/internal/host/fileowner"
	"github.com/remit/remit/internal/store"
)

// Dir is where backups lie, relative to the state directory.
const Dir = openclaw.RemitDir + "/backups"

const (
	manifestName = "manifest.json"
	partial      = ".partial" // the folder in which a backup is made
)

var format = store.Format{Version: 1}

// Manifest is a backup's manifest.json.
type Manifest struct {
	store.Header
	// Sequence orders the backups, since a clock can go back. Those without one come first, by name.
	Sequence  int       `json:"sequence"`
	Action    string    `json:"action"`
	CreatedAt time.Time `json:"createdAt"`
	Files     []File    `json:"files"`
}

// File is one database that the action may change.
type File struct {
	Path   string   `json:"path"`           // relative to the state directory
	Tables []string `json:"tables"`         // those that the action may change
	Copy   string   `json:"copy,omitempty"` // in the backup's folder; empty if the action creates the database
	Size   int64    `json:"size,omitempty"`
	SHA256 string   `json:"sha256,omitempty"`
}

// Database is a database to copy. A nil Conn records that it does not exist yet.
type Database struct {
	Path   string
	Tables []string
	Conn   *sql.Conn
}

// Take makes a backup and gives its folder, which gets its name only once all of it is on disk.
// The caller holds the Gateway guard.
func Take(
	ctx context.Context, state openclaw.State, action string, now time.Time, databases []Database,
) (_ string, err error) {
	work := state.Path(Dir, partial)
	if err := os.RemoveAll(work); err != nil {
		return "", err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(work)
		}
	}()
	if _, err := fileowner.MkdirAll(work); err != nil {
		return "", err
	}
	if err := os.Chmod(state.Path(openclaw.RemitDir), 0o700); err != nil {
		return "", err
	}
	earlier, err := List(state)
	if err != nil {
		return "", err
	}
	manifest := Manifest{Sequence: 1, Action: action, CreatedAt: now.UTC()}
	if len(earlier) > 0 {
		manifest.Sequence += earlier[len(earlier)-1].Sequence
	}
	for _, database := range databases {
		file := File{Path: database.Path, Tables: database.Tables}
		if database.Conn != nil {
			file.Copy = strings.ReplaceAll(database.Path, "/", "_")
			file.Size, file.SHA256, err = copyDatabase(ctx, database.Conn, filepath.Join(work, file.Copy))
			if err != nil {
				return "", fmt.Errorf("%s: %w", database.Path, err)
			}
		}
		manifest.Files = append(manifest.Files, file)
	}
	if err := format.Write(filepath.Join(work, manifestName), &manifest); err != nil {
		return "", err
	}
	folder := state.Path(Dir, now.UTC().Format("20060102T150405.000000Z"))
	if err := os.Rename(work, folder); err != nil {
		return "", err
	}
	return folder, store.SyncFolders(state.Path(Dir), state.Dir)
}

// copyDatabase goes through SQLite, which includes what is still in the WAL.
func copyDatabase(ctx context.Context, conn *sql.Conn, path string) (int64, string, error) {
	if err := sqlite.CreateEmpty(path); err != nil {
		return 0, "", err
	}
	if _, err := conn.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return 0, "", err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return 0, "", err
	}
	defer file.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	return size, hex.EncodeToString(sum.Sum(nil)), errors.Join(err, file.Sync())
}
