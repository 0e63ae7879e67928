package openclaw

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/sqlite"
)

// releaseMarks is what a shared database says of the release that uses it.
type releaseMarks struct {
	schema  int
	writer  string // the release that last set up the schema; older ones leave it out
	started string // the release whose Gateway last started
}

// tellRelease finds the release of the state, or takes the version given.
func (in *Installation) tellRelease(ctx context.Context, version string) error {
	if version = bareVersion(version); version != "" {
		in.useVersion(version, release.Versions())
		return nil
	}
	path := in.State.Path(SharedDB)
	db, err := in.database(ctx, path)
	if err != nil {
		return err
	}
	if db == nil {
		in.Release = release.Newest()
		in.useConfigWriter()
		return nil
	}
	marks, err := readMarks(ctx, db)
	if err != nil {
		return readError(path, err)
	}
	if named := marks.named(); slices.Contains(release.Versions(), named) {
		in.Release = release.Known(named)
	} else if named != "" {
		in.useVersion(named, nearestSchema(marks.schema))
	} else {
		in.useSchema(marks.schema)
	}
	return nil
}

func bareVersion(text string) string { return strings.TrimPrefix(strings.TrimSpace(text), "v") }

func readMarks(ctx context.Context, db *sql.DB) (m releaseMarks, err error) {
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&m.schema); err != nil {
		return m, err
	}
	if columns, err := sqlite.Columns(ctx, db, "schema_meta"); len(columns) == 0 {
		return m, err
	}
	err = db.QueryRowContext(ctx, `SELECT
		coalesce((SELECT schema_version FROM schema_meta WHERE meta_key = 'primary'), ?),
		coalesce((SELECT app_version FROM schema_meta WHERE meta_key = 'primary'), ''),
		coalesce((SELECT app_version FROM schema_meta WHERE meta_key = 'startup-migrations'), '')`,
		m.schema).Scan(&m.schema, &m.writer, &m.started)
	m.started, _, _ = strings.Cut(m.started, "\n") // the lines that follow name the build
	m.writer, m.started = bareVersion(m.writer), bareVersion(m.started)
	return m, err
}

// named gives the newer of the two names, since an upgrade may leave either behind. A Gateway that
// cannot have run on this schema names nothing.
func (m releaseMarks) named() string {
	if m.writer != "" && release.Compare(m.started, m.writer) <= 0 {
		return m.writer
	}
	if slices.Contains(release.Versions(), m.started) && release.SchemaVersion(m.started) != m.schema {
		return m.writer
	}
	return m.started
}

// useVersion takes the rules of a version or, if it is not known, of the nearest of the candidates.
func (in *Installation) useVersion(version string, candidates []string) {
	if slices.Contains(release.Versions(), version) {
		in.Release = release.Known(version)
		return
	}
	nearest := candidates[len(candidates)-1]
	if number, _ := release.Rank(version); number != 0 {
		nearest = closest(candidates, func(other string) int { n, _ := release.Rank(other); return n - number })
	}
	in.Release, in.UnknownRelease = release.Known(nearest), version
	in.Release.StandIn = true
}

// useSchema serves a state that names no release. The config's last writer decides between the
// releases that have its schema; without that, the newest of them stands for all.
func (in *Installation) useSchema(schema int) {
	candidates := nearestSchema(schema)
	in.Release = release.Known(candidates[len(candidates)-1])
	if in.Release.SchemaVersion != schema {
		in.UnknownRelease, in.Release.StandIn = fmt.Sprintf("of schema version %d", schema), true
		if schema == 0 { // remit made this database, and no release has opened it yet
			in.useConfigWriter()
		}
		return
	}
	if len(candidates) == 1 {
		return
	}
	if writer := in.configWriter(); slices.Contains(candidates, writer) {
		in.Release = release.Known(writer)
		return
	}
	for _, version := range candidates[:len(candidates)-1] {
		other := release.Known(version)
		if !sameRules(other, in.Release) {
			in.OtherReleases = append(in.OtherReleases, version)
		}
		for path, keys := range other.ConfigKeys {
			if own, closed := in.Release.ConfigKeys[path]; closed && own != keys {
				in.Release.ConfigKeys[path] = own + " " + keys
			}
		}
	}
}

// useConfigWriter serves a state from before the shared database, or one that no release has opened.
func (in *Installation) useConfigWriter() {
	if writer := in.configWriter(); writer != "" {
		in.UnknownRelease = ""
		in.useVersion(writer, release.Versions())
	}
}

// sameRules disregards the config's keys, since those of every candidate are accepted.
func sameRules(a, b release.Release) bool {
	a.Version, a.ConfigKeys, a.RetiredKeys = b.Version, b.ConfigKeys, b.RetiredKeys
	return reflect.DeepEqual(a, b)
}

// configWriter gives the release that last wrote the config, if it says so and can be read.
func (in *Installation) configWriter() string {
	env, fault := loadEnvironment(in.State)
	c := &Config{state: in.State, release: in.Release, env: env}
	if fault != nil || c.read() != nil {
		return ""
	}
	return bareVersion(c.doc.get("meta", "lastTouchedVersion").text())
}

// nearestSchema lists the releases that have a schema version, or else the nearest one. No release
// has version 0, which says nothing of its age.
func nearestSchema(schema int) []string {
	of := release.SchemaVersion
	nearest := release.NewestVersion()
	if schema > 0 {
		nearest = closest(release.Versions(), func(version string) int { return of(version) - schema })
	}
	return slices.DeleteFunc(slices.Clone(release.Versions()), func(version string) bool { return of(version) != of(nearest) })
}

// closest gives the last of the versions whose offset is nearest to 0.
func closest(versions []string, offset func(string) int) string {
	distance := func(version string) int { return max(offset(version), -offset(version)) }
	best := versions[0]
	for _, version := range versions {
		if distance(version) <= distance(best) {
			best = version
		}
	}
	return best
}
