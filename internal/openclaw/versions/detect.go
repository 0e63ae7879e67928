// Package versions tells which release of OpenClaw wrote a state directory, and with which schemas.
package versions

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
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

// Detected is the release whose rules a state gets, and how sure that is.
type Detected struct {
	Release release.Release
	Unknown string   // the version or schema found, if Release is only the nearest to it
	Others  []string // the releases with other rules that the state fits as well
	Assumed bool     // nothing in the state names its release
}

// Detect finds the release of a state, or takes the version given.
func Detect(ctx context.Context, reader *statedir.Reader, state statedir.State, version string) (Detected, error) {
	if given := bareVersion(version); given != "" {
		return ofVersion(given, release.Versions()), nil
	}
	path := state.Path(statedir.SharedDB)
	db, err := reader.Database(ctx, path)
	if err != nil {
		return Detected{}, err
	}
	marks := releaseMarks{unopened: true}
	if db != nil {
		marks, err = readMarks(ctx, db)
		if err != nil {
			return Detected{}, statedir.ReadError(path, err)
		}
	}
	switch named := marks.named(); {
	case marks.unopened:
		return ofConfigWriter(state, Detected{Release: release.Newest(), Assumed: true}), nil
	case named != "":
		return ofVersion(named, nearestSchema(marks.schema)), nil
	}
	return ofSchema(state, marks.schema), nil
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

// ofVersion takes the rules of a version or, if it is not known, of the nearest of the candidates.
func ofVersion(version string, candidates []string) Detected {
	if slices.Contains(release.Versions(), version) {
		return Detected{Release: release.Known(version)}
	}
	nearest := candidates[len(candidates)-1]
	if number, _ := release.Rank(version); number != 0 {
		nearest = closest(candidates, func(other string) int { n, _ := release.Rank(other); return n - number })
	}
	found := Detected{Release: release.Known(nearest), Unknown: version}
	found.Release.StandIn = true
	return found
}

// ofSchema serves a state that names no release. The config's last writer decides between the
// releases that have its schema; without that, the newest of them stands for all.
func ofSchema(state statedir.State, schema int) Detected {
	candidates := nearestSchema(schema)
	found := Detected{Release: release.Known(candidates[len(candidates)-1])}
	if found.Release.SchemaVersion != schema {
		found.Unknown, found.Release.StandIn, found.Assumed = fmt.Sprintf("of schema version %d", schema), true, true
		if schema == 0 {
			return ofConfigWriter(state, found)
		}
		return found
	}
	if len(candidates) == 1 {
		return found
	}
	if writer := configWriter(state); slices.Contains(candidates, writer) {
		return Detected{Release: release.Known(writer)}
	}
	found.Release.Alike, found.Assumed = candidates[:len(candidates)-1], true
	for _, version := range found.Release.Alike {
		if !SameRules(release.Known(version), found.Release) {
			found.Others = append(found.Others, version)
		}
	}
	return found
}

// ofConfigWriter serves a state from before the shared database, or one that no release has opened.
func ofConfigWriter(state statedir.State, otherwise Detected) Detected {
	if writer := configWriter(state); writer != "" {
		return ofVersion(writer, release.Versions())
	}
	return otherwise
}

// SameRules disregards what no verdict rests on.
func SameRules(a, b release.Release) bool {
	a.Version, a.AgentSchemaVersion, a.Alike = b.Version, b.AgentSchemaVersion, b.Alike
	a.Tools.Core, a.Tools.Bundled = b.Tools.Core, b.Tools.Bundled // among alike releases, no tool counts as absent
	return reflect.DeepEqual(a, b)
}

// configWriter gives the release that last wrote the config, if it says so and can be read.
func configWriter(state statedir.State) string {
	doc, _ := configdoc.Read(state)
	return bareVersion(doc.Root.Get("meta", "lastTouchedVersion").Text())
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
