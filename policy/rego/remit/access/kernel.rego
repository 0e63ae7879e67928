# What a session has on remit's own back end, where the kernel holds it to its grants.
package remit.access

on_kernel(sandbox) if sandbox.backend == "remit"

# These paths are made from the grants, so nothing is left to narrow.
kernel_paths(actor) := {object.union(given, {"writable": both(given.writable, writes(actor)), "mounted": true}) |
	limits := kernel_limits(actor.agent)
	some limit in (limits | programs_in(limits))
	given := with_workspace_access(limit, actor.agent.sandbox.workspaceAccess)
}

kernel_limits(agent) := allowed(agent) if {
	has_entry(agent)
} else := allowed_by_entry({held_path("workspace", agent.workspace, true) | not barred(agent.workspace.path)})

has_entry(agent) if {
	narrowed(agent)
	agent.grants.listed
}

# It is undefined for a workspace that OpenClaw keeps out of the sandbox.
with_workspace_access(limit, workspace_access) := limit if {
	not limit.kind in {"workspace", "cwd"}
} else := limit if {
	workspace_access == "rw"
} else := object.union(limit, {"writable": false}) if {
	workspace_access == "ro"
}

# A program that the host runs is protected so that nobody changes it. It is no secret, and commands need it too.
programs_in(limits) := {excepting(held_path("program", place, false), hidden_in(path) - host_programs) |
	given := {limit.place.path | some limit in limits}
	some path in (host_programs - given)
	folders_over(path) & given != set()
	not barred_under(given, path)
	place := object.union(host, {"path": path})
}

host_programs := {path | some path in input.gateway.grants.programs}

barred_under(given, path) if max((given | never) & (folders_over(path) | {path})) in (never - given)
