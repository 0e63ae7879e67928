package remit.gate.folder

import data.remit.access
import data.remit.lib

# OpenClaw passes no folder for an unrestricted scratch card, and makes a new one for a worktree.
default cwd := ""

cwd := target if confined

cwd := target if {
	authority.unrestricted
	names_folder
	input.card.workspace.kind == "dir"
}

outside if {
	names_folder
	not target in authority.roots
	not lib.within_any(authority.roots, target)
}

# METADATA
# title: The card's folder is inside the authority
# description: Paths are compared after symlinks and by whole segments.
# custom:
#   id: folder-inside-authority
#   code: path.outside
#   stage: confinement
#   step: 80
#   fix: >-
#     Point the card at its agent's workspace with `remit workboard update CARD --workspace FOLDER`, and add
#     `--reset-authority` if that is refused. Or give it the whole host with `remit workboard update CARD
#     --reset-authority --as operator.admin`, and dispatch as that.
deny contains lib.reason(rego.metadata.rule(), message) if {
	authority.roots != []
	outside
	message := sprintf("%s is outside the authority (%s)", [target, lib.listed(authority.roots)])
}

# METADATA
# title: The worker's folder is a root of the authority
# description: A sandbox mounts one whole root, so a confined worker cannot be kept to a folder below it.
# custom:
#   id: folder-is-root
#   code: path.not_root
#   stage: confinement
#   step: 90
#   fix: Use an agent whose workspace is one of the roots, and point the card at exactly that folder.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	authority.roots != []
	not outside
	not target in authority.roots

	# Where the agent's workspace is a root, the next rule's fix cures this too.
	not input.agent.workspace in authority.roots
	message := sprintf("%s is not one of the authority's roots (%s)", [target, lib.listed(authority.roots)])
}

# METADATA
# title: The worker's folder is its agent's workspace
# description: An agent's sandbox mounts that agent's workspace and no other folder.
# custom:
#   id: folder-is-workspace
#   code: path.not_root
#   stage: confinement
#   step: 201
#   fix: >-
#     Point the card at its agent's workspace with `remit workboard update CARD --workspace FOLDER`, and add
#     `--reset-authority` if that is refused. Or assign it to the agent that owns the folder.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	not access.fits_sandbox(target, input.agent.workspace)
	message := sprintf("%s is not the workspace of agent %s (%s)", [target, input.agent.id, input.agent.workspace])
}

# METADATA
# title: The card's path is absolute
# description: OpenClaw notices a missing or relative path only after the claim, and then blocks the card.
# custom:
#   id: path-absolute
#   code: path.invalid
#   stage: authority
#   step: 210
#   fix: >-
#     Give the card an absolute path with `remit workboard update CARD --workspace FOLDER`. That cuts its authority
#     down to the agents' workspaces. With `--as operator.admin` it gets the whole host, and any folder will do.
deny contains lib.reason(rego.metadata.rule(), message) if {
	lib.on_host(input.card.workspace)
	not input.card.workspace.absolute
	message := sprintf("a %s workspace needs an absolute path, not %q", [
		input.card.workspace.kind,
		input.card.workspace.source,
	])
}

# METADATA
# title: The worker's folder has a name in UTF-8
# description: >-
#   OpenClaw reads other bytes as U+FFFD, also behind a symlink, and so would use another folder than the one
#   that was checked.
# custom:
#   id: folder-name-utf8
#   code: path.invalid
#   stage: authority
#   step: 211
#   fix: Rename the folder, and those above it, to valid UTF-8 without U+FFFD.
deny contains lib.reason(rego.metadata.rule(), "the path of the worker's folder is not valid UTF-8") if {
	regex.match(`\x{FFFD}`, target)
}
