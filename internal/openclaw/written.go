package openclaw

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/sqlite"
)

// Written is the versions with which a state was written. A release refuses those that are newer than its own.
type Written struct {
	ConfigWriter string         // the release that last wrote the config, if it says so
	Shared       int            // the shared database's schema; 0 if there is none
	Agents       map[string]int // the schema of each agent's database, by path
}

// Written reads those versions. The board has none that a release would refuse.
func (in *Installation) Written(ctx context.Context) (Written, error) {
	shared := in.State.Path(SharedDB)
	w := Written{ConfigWriter: in.configWriter(), Agents: map[string]int{}}
	paths, err := in.agentDatabases(ctx)
	if err != nil {
		return w, err
	}
	for _, path := range paths {
		w.Agents[path], err = in.schemaVersion(ctx, path)
		if err != nil {
			return w, err
		}
	}
	w.Shared, err = in.schemaVersion(ctx, shared)
	return w, err
}

// agentDatabases lists those in the usual place, those that the config names and those that OpenClaw registered.
func (in *Installation) agentDatabases(ctx context.Context) ([]string, error) {
	paths := slices.DeleteFunc(in.State.AgentDatabases(), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), "openclaw-agent")
	})
	for _, path := range in.Databases() {
		if filepath.Ext(path) == ".sqlite" && path != in.State.Path(SharedDB) && path != in.State.Path(BoardDB) {
			paths = append(paths, path)
		}
	}
	db, err := in.withTable(ctx, in.State.Path(SharedDB), "agent_databases")
	if db == nil {
		return paths, err
	}
	registered, err := sqlite.Texts(ctx, db, "SELECT path FROM agent_databases")
	for _, path := range registered {
		if !filepath.IsAbs(path) {
			path = in.State.Path(path)
		}
		paths = append(paths, path)
	}
	return paths, readError(in.State.Path(SharedDB), err)
}

// schemaVersion is 0 for an absent database. During an update OpenClaw changes the tables before it
// raises user_version, and notes their real version in a row.
func (in *Installation) schemaVersion(ctx context.Context, path string) (int, error) {
	db, err := in.database(ctx, path)
	if db == nil {
		return 0, err
	}
	var published, content int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&published); err != nil {
		return 0, readError(path, err)
	}
	db, err = in.withTable(ctx, path, "config_machine_state")
	if db == nil {
		return published, err
	}
	const query = "SELECT value_json FROM config_machine_state WHERE state_key = 'state.schema.contentVersion'"
	if err := db.QueryRowContext(ctx, query).Scan(&content); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, readError(path, err)
	}
	return max(published, content), nil
}
