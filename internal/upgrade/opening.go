package upgrade

import (
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/policy"
)

// Direction says how the target's version stands to that of the state.
type Direction string

// The directions. Unknown is for a state that names no release, and whose schema does not tell.
const (
	Upgrade   Direction = "upgrade"
	Downgrade Direction = "downgrade"
	Same      Direction = "same"
	Unknown   Direction = "unknown"
)

func direction(before, after view) Direction {
	order := release.Compare(after.version, before.version)
	if before.assumed {
		if before.written.Shared == 0 || after.guessed || after.release.SchemaVersion == before.written.Shared {
			return Unknown
		}
		order = after.release.SchemaVersion - before.written.Shared
	}
	switch {
	case order > 0:
		return Upgrade
	case order < 0:
		return Downgrade
	}
	return Same
}

// obstacles lists what keeps the target from opening the state. The direction does not settle that:
// a later release of an older line has an older schema.
func obstacles(state statedir.State, before, after view) (findings []policy.Finding) {
	written := before.written
	if refusesConfigOf(after.version, written.ConfigWriter) {
		findings = append(findings, policy.Finding{
			Code: "target.newer_config", Severity: policy.Error,
			Message: fmt.Sprintf("OpenClaw %s last wrote the config, so a Gateway of %s refuses to start with it.",
				written.ConfigWriter, after.version),
			Fix: fmt.Sprintf("Stay on %s or later, or put back a config that %s wrote.", written.ConfigWriter, after.version),
		})
	}
	if !schemasAreKnown(before, after) {
		return findings
	}
	opener := "OpenClaw " + after.version
	if after.guessed {
		opener = "the known release nearest to " + after.version
	}
	check := func(kind, path string, schema, limit int) {
		if schema > limit {
			findings = append(findings, policy.Finding{
				Code: "target.newer_database", Severity: policy.Error,
				Message: fmt.Sprintf("%s %s has schema %d, and %s opens none above %d.", kind, path, schema, opener, limit),
				Fix: fmt.Sprintf("Choose a later release, or restore a backup of the state that was made under %s or earlier.",
					after.version),
			})
		}
	}
	check("The shared database", state.Path(statedir.SharedDB), written.Shared, after.release.SchemaVersion)
	for _, path := range slices.Sorted(maps.Keys(written.Agents)) {
		check("The agent database", path, written.Agents[path], after.release.AgentSchemaVersion)
	}
	return findings
}

// schemasAreKnown lets the nearest release stand in for an unknown target, unless that may well open more.
func schemasAreKnown(before, after view) bool {
	olderThanItsStandIn := release.Compare(after.version, after.release.Version) < 0
	return !after.guessed || olderThanItsStandIn || direction(before, after) == Downgrade
}

// refusesConfigOf is true of a later writer, except the final release or a correction of the target's own number.
func refusesConfigOf(target, writer string) bool {
	targetNumber, _ := release.Rank(target)
	writerNumber, step := release.Rank(writer)
	return release.Compare(target, writer) < 0 && (targetNumber != writerNumber || step < 0)
}
