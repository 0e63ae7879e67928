# The paths that a session has by itself. The kind of each says what gives it.
package remit.access

import data.remit.lib

host := {"path": "/", "stored": "", "inWorkspaceOf": [], "aboveWorkspaceOf": [], "sensitive": []}

# Each kind's words, and the config key that gives it.
path_kinds := {
	"workspace": {"via": "workspace", "setting": "workspace"},
	"cwd": {"via": "cwd", "setting": "cwd"},
	"granted": {"via": "grant", "setting": ""},
	"program": {"via": "a program of the host's in a grant", "setting": ""},
	"bind": {"via": "bind", "setting": "sandbox.docker.binds"},
	"memory": {"via": "memory", "setting": "memory.search.extraPaths"},
	"skills": {"via": "skills", "setting": "skills.load.extraDirs"},
	"media": {"via": "media tools", "setting": "tools"},
	"no_sandbox": {"via": "no sandbox", "setting": "sandbox.mode"},
	"spawn_elsewhere": {"via": "sessions_spawn in another folder", "setting": "tools"},
	"elevated": {"via": "elevated commands", "setting": "tools.elevated"},
	"elevated_for_senders": {"via": "elevated commands", "setting": "tools.elevated"},
	"exec_host": {"via": "host commands", "setting": "tools.exec.host"},
	"host_tools": {"via": "host tools", "setting": "tools.sandbox.tools"},
	"host_browser": {"via": "the host's browser", "setting": "sandbox.browser.allowHostControl"},
	"schedule": {"via": "scheduled commands", "setting": "tools"},
	"job": {"via": "the scheduled command", "setting": ""},
	"unclassified": {"via": "", "setting": "tools"},
	"runtime": {"via": "runtime", "setting": "model"},
	"code_mode": {"via": "Code Mode in Node", "setting": "model"},
	"session_override": {"via": "the overrides of session", "setting": ""},
	"session_worktree": {"via": "a session's worktree", "setting": ""},
	"agent_workspace": {"via": "agent's workspace", "setting": "workspace"},
	"card_folder": {"via": "workspace", "setting": ""},
	"card_worktree": {"via": "worktree", "setting": ""},
	"card_root": {"via": "authority", "setting": ""},
	"unrestricted": {"via": "unrestricted authority", "setting": "sandbox.mode"},
	"new_card_folder": {"via": "the folder of a new card", "setting": ""},
	"board_default": {"via": "board default", "setting": ""},
	"mount": {"via": "mount", "setting": ""},
	"gateway": {"via": "the Gateway's own process", "setting": ""},
}

held_path(kind, place, writable) := {
	"kind": kind,
	"place": place,
	"writable": writable,
	"via": path_kinds[kind].via,
	"setting": path_kinds[kind].setting,
	"upperBound": false,
	"except": [],
}

whole_host(kind) := held_path(kind, host, true)

# Where reach cannot be told, it is the whole host. The detail names the runtime, job or tool.
upper_bound(kind, detail) := bounded(whole_host(kind), detail)

bounded(given, detail) := object.union(given, {"via": via, "upperBound": true}) if {
	via := concat(" ", [part | some part in [given.via, detail, "(upper bound)"]; part != ""])
}

# A held path as an answer gives it.
flattened(given) := {
	"kind": given.kind,
	"path": given.place.path,
	"stored": given.place.stored,
	"writable": given.writable,
	"via": given.via,
	"setting": given.setting,
	"upperBound": given.upperBound,
	"delegated": given.kind == "spawn_elsewhere",
	"except": given.except,
}

paths(actor) := union({
	place_paths(actor),
	{held_path("memory", place, false) | has(actor, {"memory"}); some place in actor.agent.memory},
	{held_path("skills", place, false) | has(actor, {"shell", "read"}); some place in input.gateway.skills},
	{upper_bound("unclassified", what) | some what in actor.unclassified},
	runtime_paths(actor.agent.runtimes, ""),
	{object.union(given, {"setting": "subagents"}) |
		has(actor, {"spawn"})
		some given in runtime_paths(actor.agent.subagentRuntimes, "")
	},
	{whole_host("schedule") | input.gateway.triggers; has(actor, {"schedule"})},
})

place_paths(actor) := sandbox_paths(actor) if {
	actor.sandboxed
} else := host_paths(actor)

sandbox_paths(actor) := union({
	mounted_paths(actor),
	{whole_host(kind) | has(actor, {"shell"}); some kind in shell_exits(sandbox, agent.elevatedFor)},
	{whole_host("host_tools") | has(actor, {"host"})},
	{upper_bound("host_browser", "") | has(actor, {"browser"}); browser_roams(agent)},
}) if {
	agent := actor.agent
	sandbox := agent.sandbox
}

# A bound agent's browser opens only files that the grants give, and on the back end remit it has all of those anyway.
browser_roams(agent) if {
	agent.sandbox.hostBrowser
	not narrowed(agent)
}

browser_roams(agent) if {
	agent.sandbox.hostBrowser
	not on_kernel(agent.sandbox)
}

mounted_paths(actor) := kernel_paths(actor) if {
	on_kernel(actor.agent.sandbox)
} else := union({
	{held_path("workspace", agent.workspace, writes(actor)) | agent.sandbox.workspaceAccess == "rw"},
	{held_path("workspace", agent.workspace, false) | not agent.sandbox.workspaceAccess in {"rw", "none"}},
	{held_path("bind", bind.source, bind.writable) | some bind in agent.binds},
}) if {
	agent := actor.agent
}

shell_exits(sandbox, channels) := (sandbox_obstacles(sandbox) - {"no_sandbox"}) | {"elevated_for_senders" |
	elevated_for_senders(sandbox, channels)
}

host_paths(actor) := union({
	{held_path("workspace", agent.workspace, writes(actor))},
	{file_path("cwd", actor, agent.cwd) | agent.cwd.path != ""},
	beyond_workspace("no_sandbox", actor, agent.workspaceOnly),
	{given | some given in media_paths(actor); not lib.within(agent.workspace.path, given.place.path)},
	# tools.fs.workspaceOnly binds a subagent to the folder that its parent chooses for it.
	{file_path("spawn_elsewhere", child_of(actor), host) | agent.workspaceOnly; has(actor, {"spawn"})},
}) if {
	agent := actor.agent
}

# A session that gets past its workspace anyway needs none.
media_paths(actor) := {media_path(place, actor.agent.workspaceOnly) |
	not actor.sandboxed
	"media" in actor.roots
	beyond_workspace("no_sandbox", actor, actor.agent.workspaceOnly) == set()
	some place in input.gateway.mediaRoots
}

# tools.fs.workspaceOnly keeps most of these tools out of most of the folders.
media_path(place, true) := bounded(held_path("media", place, false), "")

media_path(place, false) := held_path("media", place, false)

# A subagent has no tool that its parent lacks.
child_of(actor) := {"classes": classes_of(tools), "roots": roots_of(tools)} if {
	tools := actor.tools & session_of(actor.agent, false, true).tools
}

# These classes of tool act anywhere on the host, whatever tools.fs.workspaceOnly says.
host_classes := {"shell", "host", "browser"}

beyond_workspace(kind, actor, workspace_only) := {whole_host(kind)} if {
	has(actor, roaming_classes(actor.agent))
} else := {file_path(kind, actor, host) | not workspace_only}

# A bound agent keeps its browser, but only for the web.
roaming_classes(agent) := host_classes - {"browser"} if {
	narrowed(agent)
} else := host_classes

# The tools with which a session outside a sandbox gets past its workspace.
roaming_tools(actor) := array.concat(of_class(actor.tools, host_classes), sort([name |
	files_roam(actor)
	some name in actor.tools
	tool_table[name].roots == "files"
]))

files_roam(actor) if not actor.agent.workspaceOnly

files_roam(actor) if {
	has(actor, {"spawn"})
	"files" in child_of(actor).roots
}

default writes(_) := false

writes(actor) if has(actor, {"shell", "write"})

# It is undefined for a session with no tool for files.
file_path(kind, actor, place) := held_path(kind, place, writes(actor)) if opens_files(actor)

opens_files(actor) if has(actor, {"shell"})

opens_files(actor) if "files" in actor.roots

runtime_paths(runtimes, where) := {runtime_path(runtime, where) | some runtime in runtimes; not confining(runtime)}

runtime_path(runtime, where) := upper_bound("code_mode", where) if {
	runtime.id == "code-mode"
} else := upper_bound("runtime", trim_space(concat(" ", [runtime.id, where])))

job_paths(id) := {upper_bound("job", job.name) | some job in input.gateway.jobs; job.agent == id}
