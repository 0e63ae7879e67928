# What a stored session gains by its own settings.
package remit.access

override_paths(agent, stored) := union({
	{object.union(given, {"via": via}) | some given in lifted_paths(agent, stored)},
	{copy_of(stored.repository, given) |
		narrowed(agent) # any other has its worktree by its other paths
		stored.worktree.path != ""
		given := file_path("session_worktree", worker_of(agent), stored.worktree)
	},
	{object.union(given, {"setting": ""}) |
		own := {runtime.id | some runtime in agent.runtimes}
		added := [runtime | some runtime in stored.runtimes; not runtime.id in own]
		some given in runtime_paths(added, sprintf("in session %s", [stored.key]))
	},
}) if {
	via := concat(" ", [path_kinds.session_override.via, stored.key])
}

lifted_paths(agent, stored) := union({
	{given |
		unbound(agent, stored)
		some given in beyond_workspace("session_override", on_host, kept_to_workspace(agent, stored))
	},
	{whole_host("session_override") | not narrowed(agent); leaves_by_exec(stored); has(main_of(lifted), {"shell"})},
	{file_path("session_override", on_host, stored.root) | stored.root.path != ""; may_be_on_host(agent, stored)},
}) if {
	lifted := with_permission(agent, stored.permission)
	on_host := session_of(lifted, false, false)
}

# A session's own permission mode takes the place of tools.exec.mode.
with_permission(agent, permission) := agent if {
	permission in {"", "read-only"}
} else := object.union(agent, {"execDenied": false})

unbound(_, stored) if stored.sandboxMode == "off"

unbound(agent, stored) if {
	stored.permission == "full"
	not sandboxes_workers(agent.sandbox)
}

kept_to_workspace(agent, stored) := agent.workspaceOnly if {
	stored.permission != "full"
} else := false

may_be_on_host(_, stored) if stored.sandboxMode == "off"

may_be_on_host(agent, _) if not sandboxes_main(agent.sandbox)

leaves_by_exec(stored) if exec_leaves(stored.execHost)

leaves_by_exec(stored) if stored.execNode != ""
