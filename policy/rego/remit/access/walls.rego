# The mounts of a session's sandbox on remit's own back end. Its commands and its file tools both go by them.
package remit.access

import data.remit.lib

# METADATA
# description: What is in the sandbox of the session that the input describes.
# entrypoint: true
walls := {
	"problem": wall_problem,
	"mounts": [mount_at[path] | wall_problem == ""; some path in sort(object.keys(mount_at))],
	"links": sort(wall_links),
	"withheld": [wall(path, "hidden", hider(path)) | some path in sort(hidden_paths)],
	"network": networked(input.agent),
}

default wall_problem := ""

wall_problem := input.agent.grants.problem if {
	input.agent.grants.problem != ""
} else := "a restricted card needs a Docker or Podman sandbox" if {
	input.card.present
	not open_authority(input.card)
} else := sprintf("a command could change a link on the way to %s; configure the real folder", [stored]) if {
	stored := min({input.agent.workspace.stored, input.agent.cwd.stored} & loose_spellings)
}

wall(path, access, kind) := {"path": path, "source": path, "access": access, "kind": kind, "ifAbsent": "skip"}

mount_mode(true) := "write"

mount_mode(false) := "read"

keyed(mounts) := {mount.path: mount | some mount in mounts}

# Of two at one path, the later wins.
mount_at := object.union_n([keyed(hidden_mounts), shown_at, keyed(guard_mounts)])

shown_at := object.union_n([
	{path: wall(path, "read", "system") | some path in input.system.paths},
	keyed(session_mounts),
	held_at,
	keyed(provided_mounts),
])

# The mount that decides on a path.
around(mounts, path) := mounts[max([folder | some folder in (folders_over(path) | {path}); mounts[folder]])]

session_mounts contains object.union(wall(path, "write", "private"), {"source": source}) if {
	some path, source in {"/tmp": input.own.tmp, "/run/remit/home": input.own.home}
	source != ""
}

# Without workspaceAccess rw, OpenClaw has the session work in a folder of its own.
session_mounts contains wall(input.own.work, mount_mode(writable), "workspace") if {
	input.worksInCopy
	writable := input.agent.sandbox.workspaceAccess == "none"
}

# OpenClaw takes some of these from the workspace, where they must not bring back what is hidden.
provided_mounts contains object.union(wall(provided.path, "read", "provided"), {"source": provided.target}) if {
	some provided in input.own.provided
	not brings_back(provided.target)
}

brings_back(path) if {
	lib.within(input.own.work, path)
	not input.worksInCopy
	not holds({flattened(given) | some given in wall_paths}, path, false)
}

brings_back(path) if {
	not lib.within(input.own.work, path)
	not lib.within(input.gateway.grants.stateDir, path)
	barred(path)
}

wall_paths := kernel_paths(session_of(input.agent, true, input.kind == "worker")) | worktree_paths

worktree_paths := within_grants(input.agent, {given |
	has_entry(input.agent)
	some given in (overridden | {given | input.card.present; some given in card_paths(input.card)})
	given.source
})

# A write beats a read, whose word comes earlier in the alphabet.
held_at[path] := object.union(wall(path, pair[0], pair[1]), {"ifAbsent": held_when_absent(pair)}) if {
	some path, pairs in held_as
	pair := max(pairs)
}

# Under a grant to write, the session could otherwise make it.
held_when_absent(["read", "granted"]) := "reserve"

held_when_absent(pair) := "skip" if pair != ["read", "granted"]

held_as[given.place.path] contains [mount_mode(given.writable), given.kind] if {
	some given in wall_paths
	given.kind != "program"
}

hidden_mounts contains object.union(wall(path, "hidden", hider(path)), {"ifAbsent": when_absent(path)}) if {
	some path in (((excepted | system_secrets) - runnable) - always_own)
}

excepted := {path | some given in wall_paths; some path in given.except}

# Every sandbox has its own.
always_own := process_folders | {link.path | some link in input.system.links}

hider(path) := "never" if {
	path in never
} else := "protected"

# An empty folder in the place of a file of settings would break the user's shell, or Git.
when_absent(path) := "reserve" if {
	path in never
	not path in guarded
} else := "reserve" if {
	protected_at[path].kind == "openclaw"
	around(shown_at, path).kind in {"workspace", "cwd"}
} else := "freeze"

system_secrets contains path if some path in input.system.secrets

system_secrets contains path if {
	some path in hidden_paths
	around(shown_at, path).kind == "system"
	not part_of_system(path)
}

part_of_system(path) if {
	not path in always_hidden
	(folders_over(path) | {path}) & program_places != set()
}

always_hidden := never | {input.gateway.grants.stateDir}

program_places := (mere_system - {"/etc"}) | host_programs

# What is protected only from being changed.
runnable contains given.place.path if {
	some given in wall_paths
	given.kind == "program"
}

runnable contains path if {
	some path in excepted
	lib.within_any(input.system.paths, path)
	part_of_system(path)
}

bare_at := object.union(keyed(hidden_mounts), shown_at)

# In a read-only folder, a program needs no mount of its own.
guard_mounts contains object.union(wall(path, "read", "program"), {"ifAbsent": when_absent(path)}) if {
	some path in (runnable - always_own)
	not shown_at[path]
	around(bare_at, path).access != "read"
}

guard_mounts contains object.union(wall(file.path, "read", "git"), {"ifAbsent": git_when_absent(file.folder)}) if {
	some file in input.gitFiles
	not file.path in runnable
	mount := around(bare_at, file.path)
	mount.access == "write"
	mount.kind != "private"
}

# Without its link, an item of `never` would no longer name what it hides.
guard_mounts contains object.union(wall(loose.link, "read", "never"), {"ifAbsent": "freeze"}) if {
	some loose in input.gateway.grants.looseLinks
	bare_at[loose.path].kind == "never"
	around(bare_at, loose.link).access == "write"
}

git_when_absent(true) := "reserve"

git_when_absent(false) := "skip"

wall_links contains link if some link in input.system.links

wall_links contains {"path": given.place.stored, "target": given.place.path} if {
	some given in wall_paths
	given.place.symlinked
}

wall_links contains {"path": input.own.workSpelling, "target": input.own.work} if {
	not input.own.workSpelling in {"", input.own.work}
}
