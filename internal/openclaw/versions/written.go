package versions

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// Written is the versions with which a state was written. A release refuses those that are newer than its own.
type Written struct {
	ConfigWriter string         // the release that last wrote the config, if it says so
	Shared       int            // the shared database's schema; 0 if there is none
	Agents       map[string]int // the schema of each agent's database, by path
}

// Read also looks into the databases of sessions that the config names. The board has no version that is refused.
func Read(ctx context.Context, reader *statedir.Reader, state statedir.State, sessionStores []string) (Written, error) {
	shared := state.Path(statedir.SharedDB)
	w := Written{ConfigWriter: configWriter(state), Agents: map[string]int{}}
	paths, err := agentDatabases(ctx, reader, state, sessionStores)
	if err != nil {
		return w, err
	}
	for _, path := range paths {
		w.Agents[path], err = schemaVersion(ctx, reader, path)
		if err != nil {
			return w, err
		}
	}
	w.Shared, err = schemaVersion(ctx, reader, shared)
	return w, err
}

// agentDatabases lists those in the usual place, those that the config names and those that OpenClaw registered.
func agentDatabases(
	ctx context.Context, reader *statedir.Reader, state statedir.State, stores []string,
) ([]string, error) {
	paths := slices.DeleteFunc(state.AgentDatabases(), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), "openclaw-agent")
	})
	for _, path := range stores {
		if filepath.Ext(path) == ".sqlite" && path != state.Path(statedir.SharedDB) && path != state.Path(statedir.BoardDB) {
			paths = append(paths, path)
		}
	}
	db, err := reader.WithTable(ctx, state.Path(statedir.SharedDB), "agent_databases")
	if db == nil {
		return paths, err
	}
	registered, err := sqlite.Texts(ctx, db, "SELECT path FROM agent_databases")
	for _, path := range registered {
		if !filepath.IsAbs(path) {
			path = state.Path(path)
		}
		paths = append(paths, path)
	}
	return paths, statedir.ReadError(state.Path(statedir.SharedDB), err)
}

// schemaVersion is 0 for an absent database. During an update OpenClaw changes the tables before it
// raises user_version, and notes their real version in a row.
func schemaVersion(ctx context.Context, reader *statedir.Reader, path string) (int, error) {
	db, err := reader.Database(ctx, path)
	if db == nil {
		return 0, err
	}
	var published, content int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&published); err != nil {
		return 0, statedir.ReadError(path, err)
	}
	db, err = reader.WithTable(ctx, path, "config_machine_state")
	if db == nil {
		return published, err
	}
	const query = "SELECT value_json FROM config_machine_state WHERE state_key = 'state.schema.contentVersion'"
	if err := db.QueryRowContext(ctx, query).Scan(&content); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, statedir.ReadError(path, err)
	}
	return max(published, content), nil
}
