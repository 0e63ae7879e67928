// Package shareddb reads the sandbox containers and the scheduled jobs that OpenClaw's shared database records.
package shareddb

import (
	"context"
	"database/sql"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// RegistryEntry is what OpenClaw recorded about a sandbox container.
type RegistryEntry struct {
	SessionKey string // the scope key
	ConfigHash string
	Image      string
	BackendID  string
	CreatedAt  time.Time // zero if not recorded
	LastUsedAt time.Time // zero if not recorded
}

// A column wins over the same field of entry_json. To OpenClaw, a row whose JSON is damaged is no row.
const registryQuery = `
	SELECT container_name,
		coalesce(session_key, entry ->> 'sessionKey', ''),
		coalesce(config_hash, entry ->> 'configHash', ''),
		coalesce(image, entry ->> 'image', ''),
		coalesce(backend_id, entry ->> 'backendId', ''),
		CAST(coalesce(created_at_ms, entry ->> 'createdAtMs') AS INTEGER),
		CAST(coalesce(last_used_at_ms, entry ->> 'lastUsedAtMs') AS INTEGER)
	FROM (SELECT *, iif(json_valid(entry_json), entry_json, 'null') AS entry FROM sandbox_registry_entries)
	WHERE registry_kind = 'container' AND json_type(entry) = 'object'`

// Registry returns the recorded containers by name.
func Registry(ctx context.Context, reader *statedir.Reader, path string) (map[string]RegistryEntry, error) {
	db, err := reader.WithTable(ctx, path, "sandbox_registry_entries")
	if err != nil {
		return nil, err
	}
	entries := map[string]RegistryEntry{}
	if db != nil {
		if err := readRegistry(ctx, db, entries); err != nil {
			return nil, statedir.ReadError(path, err)
		}
	}
	return entries, nil
}

func readRegistry(ctx context.Context, db *sql.DB, into map[string]RegistryEntry) error {
	rows, err := db.QueryContext(ctx, registryQuery)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		var e RegistryEntry
		var created, used sql.NullInt64
		if err := rows.Scan(&name, &e.SessionKey, &e.ConfigHash, &e.Image, &e.BackendID, &created, &used); err != nil {
			return err
		}
		e.CreatedAt, e.LastUsedAt = fromMillis(created), fromMillis(used)
		into[name] = e
	}
	return rows.Err()
}

func fromMillis(ms sql.NullInt64) time.Time {
	if !ms.Valid {
		return time.Time{}
	}
	return time.UnixMilli(ms.Int64)
}
