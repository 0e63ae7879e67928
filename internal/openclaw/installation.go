package openclaw

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/sqlite"
)

// Installation is a state directory, opened for reading. It is not for concurrent use.
type Installation struct {
	State          State
	Release        release.Release
	UnknownRelease string       // the version or schema found, if Release is only the nearest to it
	OtherReleases  []string     // those with other rules that the state fits as well as Release
	ReleaseAssumed bool         // nothing in the state names its release
	Config         *Config      // nil if ConfigErr is set
	ConfigErr      *ConfigError // why OpenClaw would refuse the config
	Notes          []string     // worth telling the user, but no faults

	databases map[string]*sql.DB       // by path; nil for one that is absent
	sessions  map[string][]sessionFile // by agent
	registry  map[string]RegistryEntry
}

// Open finds an installation and reads its config. A version overrides the one that the state names.
// An invalid config is not an error: see [Installation.ConfigErr].
func Open(ctx context.Context, loc Location, version string) (*Installation, error) {
	state, err := Locate(loc)
	if err != nil {
		return nil, err
	}
	in := &Installation{State: state}
	if err := in.tellRelease(ctx, version); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	in.Config, in.ConfigErr = loadConfig(state, in.Release)
	if in.Config != nil && !in.Config.Found {
		in.Notes = append(in.Notes, fmt.Sprintf("no config at %s; using OpenClaw's defaults", state.ConfigPath))
	}
	if in.Config != nil && version == "" && !in.Release.RosterOwnership && len(in.Config.Roster) > 1 {
		in.Notes = append(in.Notes,
			fmt.Sprintf("in this release, a card that names no agent goes to %s; after an upgrade to %s it goes to none. "+
				"remit doctor --target %[2]s shows what else changes", in.Config.UnassignedAgent, release.NewestVersion()))
	}
	return in, nil
}

// ReadConfig reads the config of a state directory as its own release does.
func ReadConfig(ctx context.Context, state State) (*Config, error) {
	in := &Installation{State: state}
	if err := errors.Join(in.tellRelease(ctx, ""), in.Close()); err != nil {
		return nil, err
	}
	return LoadConfig(state, in.Release)
}

// ReleaseInDoubt reports whether another release than Release may be running.
func (in *Installation) ReleaseInDoubt() bool {
	return in.UnknownRelease != "" || len(in.OtherReleases) > 0
}

// Close closes the databases that were opened.
func (in *Installation) Close() error {
	var errs []error
	for _, db := range in.databases {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	in.databases, in.sessions = nil, nil
	return errors.Join(errs...)
}

// Databases lists the paths, existing or not, of the databases that decide how a worker is confined.
func (in *Installation) Databases() []string {
	paths := []string{in.State.Path(SharedDB), in.State.Path(BoardDB)}
	if in.Config != nil {
		for _, agent := range in.Config.Roster {
			for _, path := range in.sessionPaths(agent.ID) {
				if !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// database returns the database at path, or nil if it is absent.
func (in *Installation) database(ctx context.Context, path string) (*sql.DB, error) {
	if db, tried := in.databases[path]; tried {
		return db, nil
	}
	db, err := sqlite.OpenToRead(ctx, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if in.databases == nil {
		in.databases = map[string]*sql.DB{}
	}
	in.databases[path] = db
	return db, nil
}

// withTable returns the database at path, or nil if it or the table is absent.
func (in *Installation) withTable(ctx context.Context, path, table string) (*sql.DB, error) {
	db, err := in.database(ctx, path)
	if db == nil {
		return nil, err
	}
	columns, err := sqlite.Columns(ctx, db, table)
	if len(columns) == 0 {
		db = nil
	}
	return db, readError(path, err)
}

func readError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("read %s: %w", path, err)
}
