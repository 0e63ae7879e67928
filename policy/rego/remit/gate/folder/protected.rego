package remit.gate.folder

import data.remit.access
import data.remit.lib

writable_mounts contains target

writable_mounts contains bind.resolved if {
	some bind in input.sandbox.binds
	bind.writable
}

writable_mounts contains alias if some alias in input.exposure.aliases

protected_paths := input.exposure.protected if {
	input.exposure.selected
} else := input.host.protected

exceptions(path) := [exception.folder | some exception in input.host.except; exception.path == path]

exposed(mount) := {sprintf("%s (%s)", [item.what, item.path]) |
	some item in protected_paths
	access.exposes(mount, {"path": item.path, "except": exceptions(item.path)})
} | {path |
	not input.exposure.selected
	some path in input.host.blocked
	lib.within(mount, path)
}

# METADATA
# title: The worker cannot write what confines it, what the host runs, or secrets
# description: >-
#   No writable mount may be, contain or lie in OpenClaw's config and state, remit's own files, an engine socket,
#   code or policy that the host loads, or a folder of secrets or of the system. A symlink, a hard link or a bind
#   mount does not hide one, and no mount below the workspace may bring in files from outside. OpenClaw's own
#   workspaces in the state directory are fine, and so is a folder that an MCP server merely serves.
# custom:
#   id: protected-paths-out-of-reach
#   code: path.protected
#   stage: confinement
#   step: 205
#   fix: >-
#     Move what is named out of the workspace, or give the agent a workspace of its own. Remove any writable bind,
#     link or mount that leads to it.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	some mount in writable_mounts
	found := sort(exposed(mount))
	found != []
	message := sprintf("the writable mount of %s exposes %s", [mount, lib.listed(array.slice(found, 0, 12))])
}
