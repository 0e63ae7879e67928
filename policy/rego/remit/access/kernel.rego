# What a session has on remit's own back end, where the kernel holds it to its grants.
package remit.access

on_kernel(sandbox) if sandbox.backend == "remit"

# These paths are made from the grants, so nothing is left to narrow.
kernel_paths(actor) := {by_kernel(object.union(given, {"writable": both(given.writable, writes(actor))})) |
	limits := kernel_limits(actor.agent)
	some limit in (limits | programs_in(limits))
	given := with_workspace_access(limit, actor.agent.sandbox.workspaceAccess)
}

by_kernel(given) := object.union(given, {"via": concat(", ", [given.via, "held by the kernel"]), "mounted": true})

kernel_limits(agent) := allowed(agent) if {
	has_entry(agent)
} else := allowed_by_entry({held_path("workspace", agent.workspace, true) | not barred(agent.workspace.path)})

# The kernel needs no hook, so this holds even while the plugin refuses no call.
has_entry(agent) if {
	agent.grants.listed
	agent.grants.problem == ""
	not agent.grants.host
}

# The agent as its sandbox has it: bound by its entry, or by an empty one.
as_walled(agent) := object.union(agent, {"grants": {"unhooked": false}}) if {
	has_entry(agent)
} else := object.union(agent, {"grants": empty_entry})

empty_entry := {"problem": "", "listed": true, "host": false, "unhooked": false, "read": [], "write": []}

default networked(_) := false

networked(agent) if {
	has_entry(agent)
	agent.grants.network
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
