# What remit cannot hold to the grants. A bound agent is refused it where a hook sees it.
package remit.access

# The kinds of path that come of a call which is refused.
refused_kinds := {"elevated", "elevated_for_senders", "exec_host", "host_tools", "schedule", "unclassified", "code_mode"}

# Those that pass no hook, so that the grants take nothing from them.
unhooked_kinds := {"runtime", "job"}

# The tools that a session loses by being bound.
unbounded_tools(agent, sandboxed) := host_class_tools | {name |
	not commands_bounded(agent, sandboxed)
	some name in command_tools
} if {
	narrowed(agent)
} else := set()

host_class_tools := {name | some name, tool in tool_table; tool.class == "host"}

commands_bounded(agent, true) if breaking_mounts(agent) == set()

# The mounts of an agent's sandbox that have more than its grants give.
breaking_mounts(agent) := {mount |
	some mount in sandbox_mounts(agent)
	not gives_whole(agent, mount.path, mount.writable)
}

sandbox_mounts(agent) := {{"path": bind.source.path, "writable": bind.writable} | some bind in agent.binds} | {mount |
	agent.sandbox.workspaceAccess != "none"
	mount := {"path": agent.workspace.path, "writable": agent.sandbox.workspaceAccess == "rw"}
}
