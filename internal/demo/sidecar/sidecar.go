// Package sidecar creates the database in which an old OpenClaw kept its board.
package sidecar

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// The key-value sidecar as OpenClaw 2026.5.28 creates it.
const schema = `
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
CREATE TABLE plugin_state_entries (
  plugin_id TEXT NOT NULL,
  namespace TEXT NOT NULL,
  entry_key TEXT NOT NULL,
  value_json TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  expires_at INTEGER,
  PRIMARY KEY (plugin_id, namespace, entry_key)
);
CREATE INDEX idx_plugin_state_expiry ON plugin_state_entries(expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX idx_plugin_state_listing ON plugin_state_entries(plugin_id, namespace, created_at, entry_key);`

// Create makes an empty one in stateDir, which must not have one.
func Create(ctx context.Context, stateDir string) (*sql.DB, error) {
	path, err := filepath.Abs(filepath.Join(stateDir, statedir.EntriesSidecar))
	if err != nil {
		return nil, err
	}
	if err := sqlite.CreateEmpty(path); err != nil {
		return nil, err
	}
	db, err := sqlite.Open(ctx, path, url.Values{"mode": {"rw"}})
	if err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
