package openclaw

import (
	"fmt"
	"strings"
)

// Release holds what differs between the OpenClaw releases that remit knows.
type Release struct {
	Version      string
	DefaultModel string
	Tools        ToolCatalog
	Recipe       Recipe
	// KeyedRoster is true when agents.entries is accepted beside agents.list.
	KeyedRoster bool
	// Backends are the sandbox backends that confine a worker, as [Sandbox.Backend] spells them.
	Backends []string

	schemaVersion     int // of the shared database
	maxSpawnDepth     int
	sessionVisibility string
	modelAliases      map[string]string // by model: the alias that it gets if the config lists it without one
	sessionTable      string
	qualifiesSessions bool // a session key that names no agent is stored under its agent
	foldsBackend      bool // the backend's name is read in any case
	portableEnv       bool // docker.env takes only portable names and one-line values
	workspaceInState  bool // the default workspace follows the state directory
	// standIn is set when these rules serve for another release, which may know more keys.
	standIn bool
}

// Releases lists the known releases, oldest first.
var Releases = []Release{release20260702, release20260906}

// Newest returns the newest known release.
func Newest() Release { return Releases[len(Releases)-1] }

// releaseFor returns the rules for a version, or those of the nearest release if it is not known.
// No version at all means the newest.
func releaseFor(version string) (r Release, known bool) {
	version = strings.TrimPrefix(strings.TrimSpace(version), "v")
	r = Newest()
	if version == "" {
		return r, true
	}
	day, dated := releaseDay(version)
	distance := func(to Release) int {
		other, _ := releaseDay(to.Version)
		return max(day-other, other-day)
	}
	for _, candidate := range Releases {
		if candidate.Version == version {
			return candidate, true
		}
		if dated && distance(candidate) < distance(r) {
			r = candidate
		}
	}
	r.standIn = true
	return r, false
}

// releaseDay places a year.month.patch version on a rough scale of days.
func releaseDay(version string) (day int, ok bool) {
	var year, month, patch int
	_, err := fmt.Sscanf(version, "%4d.%2d.%d", &year, &month, &patch)
	return (year*12+month)*31 + min(patch, 30), err == nil
}

// workboardTools is the same in every known release.
var workboardTools = strings.Fields(`
	workboard_list workboard_create workboard_link workboard_read workboard_claim workboard_heartbeat
	workboard_complete workboard_attachment_add workboard_attachment_read workboard_attachment_delete
	workboard_block workboard_boards workboard_board_create workboard_board_archive workboard_board_delete
	workboard_stats workboard_runs workboard_specify workboard_decompose workboard_notify_subscribe
	workboard_notify_list workboard_notify_events workboard_notify_advance workboard_notify_unsubscribe
	workboard_promote workboard_reassign workboard_reclaim workboard_dispatch workboard_release
	workboard_comment workboard_proof workboard_worker_log workboard_protocol_violation workboard_unblock
	workboard_move`)

// ToolCatalog is a release's knowledge of tool names. All of it is lower case.
type ToolCatalog struct {
	Aliases        map[string]string
	Groups         map[string][]string // keyed with the "group:" prefix
	Profiles       map[string][]string
	Confined       []string // tools that stay inside the sandbox
	Workboard      []string // with the workboard_ prefix
	SandboxAllow   []string // the default lists of the sandbox layer
	SandboxDeny    []string
	ImageTool      string   // what a non-empty sandbox list gains
	SubagentDeny   []string // denied to every subagent
	LeafDeny       []string // denied as well when the worker may not spawn
	LiftableDenial bool     // tools.subagents.tools.allow or alsoAllow lifts an entry of those two
}

// Recipe says how a release names and hashes its containers.
type Recipe struct {
	CreateArgsEpoch    string
	MountFormatVersion int
	// WorkspaceScoped is true when the scope key names the workspace, the slug is a hash of it,
	// and the hash covers managedMounts.
	WorkspaceScoped bool
	// SecretEnvNames are the docker.env names, in upper case, that look secret whatever their ending.
	SecretEnvNames []string
}
