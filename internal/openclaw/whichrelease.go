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
	// unopened is true when no release has set the database up: it is absent, or as remit makes it.
	unopened bool
}

// onlyRemitsTables is true of a database that holds nothing but what remit puts into a new one.
const onlyRemitsTables = `SELECT NOT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table'
	AND name NOT IN ('flow_runs', 'task_runs', 'task_delivery_state', 'plugin_state_entries')
	AND name NOT GLOB 'remit_*' AND name NOT GLOB 'sqlite_*')`

// tellRelease finds the release of the state, or takes the version given.
func (in *Installation) tellRelease(ctx context.Context, version string) error {
	version = bareVersion(version)
	if version != "" {
		in.useVersion(version, release.Versions())
		return nil
	}
	path := in.State.Path(SharedDB)
	db, err := in.database(ctx, path)
	if err != nil {
		return err
	}
	marks := releaseMarks{unopened: true}
	if db != nil {
		marks, err = readMarks(ctx, db)
		if err != nil {
			return readError(path, err)
		}
	}
	switch named := marks.named(); {
	case marks.unopened:
		in.Release, in.ReleaseAssumed = release.Newest(), true
		in.useConfigWriter()
	case slices.Contains(release.Versions(), named):
		in.Release = release.Known(named)
	case named != "":
		in.useVersion(named, nearestSchema(marks.schema))
	default:
		in.useSchema(marks.schema)
	}
	return nil
}

func bareVersion(text string) string { return strings.TrimPrefix(strings.TrimSpace(text), "v") }

func readMarks(ctx context.Context, db *sql.DB) (m releaseMarks, err error) {
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&m.schema); err != nil {
		return m, err
	}
	if m.schema == 0 {
		if err := db.QueryRowContext(ctx, onlyRemitsTables).Scan(&m.unopened); err != nil {
			return m, err
		}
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
		in.ReleaseAssumed = true
		if schema == 0 {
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
	in.Release.Alike, in.ReleaseAssumed = candidates[:len(candidates)-1], true
	for _, version := range in.Release.Alike {
		if !sameRules(release.Known(version), in.Release) {
			in.OtherReleases = append(in.OtherReleases, version)
		}
	}
}

// useConfigWriter serves a state from before the shared database, or one that no release has opened.
func (in *Installation) useConfigWriter() {
	if writer := in.configWriter(); writer != "" {
		in.UnknownRelease, in.ReleaseAssumed = "", false
		in.useVersion(writer, release.Versions())
	}
}

// sameRules disregards what no verdict rests on.
func sameRules(a, b release.Release) bool {
	a.Version, a.AgentSchemaVersion, a.Alike = b.Version, b.AgentSchemaVersion, b.Alike
	return reflect.DeepEqual(a, b)
}

// configWriter gives the release that last wrote the config, if it says so and can be read.
func (in *Installation) configWriter() string {
	return bareVersion(in.writtenConfig().doc.get("meta", "lastTouchedVersion").text())
}

// nearestSchema lists the releases that have a schema version, or else the nearest one. No release
// has version 0, which says nothing of its age.
func nearestSchema(schema int) []string {
	of := release.SchemaVersion
	nearest := release.NewestVersion()
	if schema > 0 {
		nearest = closest(release.Versions(), func(version string) int { return of(version) - schema })
	}
	return slices.DeleteFunc(slices.Clone(release.Versions()), func(version string) bool {
		return of(version) != of(nearest)
	})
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
