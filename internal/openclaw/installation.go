package openclaw

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// Installation is a state directory, opened for reading. It is not for concurrent use.
type Installation struct {
	State          State
	Release        Release
	UnknownRelease string       // the version named, if Release is only the nearest to it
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
	if version == "" {
		if version, err = in.storedVersion(ctx); err != nil {
			return nil, errors.Join(err, in.Close())
		}
	}
	var known bool
	if in.Release, known = releaseFor(version); !known {
		in.UnknownRelease = version
	}
	in.Config, in.ConfigErr = loadConfig(state, in.Release)
	if in.Config != nil && !in.Config.Found {
		in.Notes = append(in.Notes, fmt.Sprintf("no config at %s; using OpenClaw's defaults", state.ConfigPath))
	}
	return in, nil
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

// withTable returns the database at path, or nil if it or the table is absent.
func (in *Installation) withTable(ctx context.Context, path, table string) (*sql.DB, error) {
	db, tried := in.databases[path]
	if !tried {
		var err error
		if db, err = ReadDB(ctx, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if in.databases == nil {
			in.databases = map[string]*sql.DB{}
		}
		in.databases[path] = db
	}
	if db == nil {
		return nil, nil
	}
	columns, err := Columns(ctx, db, table)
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

// storedVersion returns the release that the shared database names, or "".
func (in *Installation) storedVersion(ctx context.Context) (string, error) {
	path := in.State.Path(SharedDB)
	db, err := in.withTable(ctx, path, "schema_meta")
	if err != nil || db == nil {
		return "", err
	}
	var version string
	var schema int
	err = db.QueryRowContext(ctx, `SELECT coalesce(app_version, ''), schema_version
		FROM schema_meta WHERE meta_key = 'primary'`).Scan(&version, &schema)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	for _, r := range Releases {
		if version == "" && r.schemaVersion == schema {
			version = r.Version
		}
	}
	return version, readError(path, err)
}
