// Package backup keeps copies of databases, with a manifest, before remit changes them.
package backup

import (
	"database/sql"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

// Dir is where backups lie, relative to the state directory.
const Dir = statedir.RemitDir + "/backups"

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
