# A command in a container has all that is mounted there, and no hook sees what it opens.
package remit.gaps

import data.remit.access
import data.remit.lib

use_of(true) := "to write"

use_of(false) := "to read"

# METADATA
# title: A bound agent's sandbox mounts more than its grants give
# description: >-
#   Its commands are refused while a bind, or its workspace, has a path or a write that the grants do not give.
# custom:
#   id: gap-mount
#   code: grants.mount
#   severity: error
#   setting: sandbox.docker.binds
#   fix: Drop that bind from `sandbox.docker.binds`, or narrow it. If it is the workspace, move out what is not granted.
found contains grantable(gap(rego.metadata.rule(), agent, mount.path, text), agent, mount) if {
	some agent in agents
	access.sandboxes_workers(agent.sandbox)
	some mount in access.breaking_mounts(agent)
	text := sprintf(
		"may run no command, since its sandbox mounts %s %s and its grants do not give all of that",
		[mount.path, use_of(mount.writable)],
	)
}

# METADATA
# title: A bound agent's container still mounts more than its grants give
# description: A container keeps the mounts with which it was made, and OpenClaw may go on running commands in it.
# custom:
#   id: gap-container
#   code: grants.container
#   severity: error
#   fix: Remove the container. OpenClaw makes a new one when it needs one.
found contains object.union(gap(rego.metadata.rule(), subject.agent, mount.source.path, text), {"fix": fix}) if {
	some subject in bound
	configured := {given.path | some given in access.breaking_mounts(subject.agent)}
	some container in subject.containers
	some mount in container.mounts
	not lib.within_any(subject.sessionFolders, mount.source.path)
	not lib.within_any(configured, mount.source.path)
	not access.gives_whole(subject.agent, mount.source.path, mount.writable)
	text := sprintf(
		"has the container %s, which still mounts %s %s",
		[container.name, mount.source.path, use_of(mount.writable)],
	)
	fix := sprintf(
		"Remove it with `%s rm -f %s`. OpenClaw makes a new one when it needs one.",
		[lib.program[container.engine], container.name],
	)
}
