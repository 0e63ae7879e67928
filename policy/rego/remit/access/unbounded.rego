# What remit cannot hold to the grants. An exit is a way past them, and the table of tools says which calls take which.
# The model takes from a bound session what the judge of calls refuses it, and both go by this file.
package remit.access

# The kinds of path that come of a call which is refused.
refused_kinds := {
	"elevated", "elevated_for_senders", "exec_host", "host_tools",
	"schedule", "unclassified", "code_mode",
}

# Those that pass no hook, so that the grants take nothing from them.
unhooked_kinds := {"runtime", "job"}

# What a call does by each kind of exit. The words follow the name of its tool.
exit_words := {
	"host": "acts on the host, where remit cannot tell what it touches",
	"unknown": "is not known to remit, and may touch anything on the host",
	"javascript": "runs JavaScript inside the Gateway, under Code Mode's executor node",
	"no_sandbox": "works with commands on the host, where remit cannot tell what they touch",
	"exec_host": "works with commands that the exec host sends out of the sandbox",
	"backend": "works with commands in a kind of sandbox that remit cannot look into",
	"runtime": "works with commands that the agent's runtime may run on the host",
	"mount": "works with commands in a sandbox that mounts more than the grants give",
	"off_sandbox": "would run that command outside the sandbox",
	"elevation": "leaves the sandbox by default when the sender may use elevated commands",
	"job_code": "would schedule a command or a script, which runs on the host",
	"stored_job": "would change or start a job that runs a command or a script on the host",
	"model": "would choose a model whose runtime works on the host",
	"harness": "would hand work to an ACP harness, whose calls remit never sees",
	"address": "would open an address that is not on the web",
	"staged_file": "would take a file from a folder that all agents share",
	"state": "would show or change OpenClaw's own config or secrets",
	"shared_skill": "would write a skill that other agents load",
	"memory": "reads extra paths of memory that have more than the grants give",
	"wiki": "uses folders of the wiki that have more than the grants give",
	"tree": "would search a folder that has something hidden in it",
	"pattern": "has a pattern that leaves the folder",
}

# These are open in every session.
constant_exits := {"host", "unknown", "job_code", "staged_file", "state", "shared_skill", "pattern"}

# A tool that works with commands takes these, whatever it is given.
command_exits := {"no_sandbox", "exec_host", "backend", "runtime", "mount"}

exits_of_every_call(tool) := union({
	{exit.kind | some exit in tool.exits; exit.param == ""},
	{"host" | tool.class == "host"},
	{kind | works_with_commands(tool); some kind in command_exits},
})

works_with_commands(tool) if tool.class == "shell"

works_with_commands(tool) if {
	tool.restsOn == "exec"
	tool.class != "host"
}

# The kinds of exit that an agent's settings open, each with the folders that its grants lack.
open_exits(agent, sandboxed) := object.union(
	{kind: set() | some kind in exits_of_commands(agent, sandboxed)},
	{kind: lacking |
		some kind, lacking in {
			"mount": {mount | sandboxed; some mount in breaking_mounts(agent)},
			"memory": breaking_memory(agent),
			"wiki": breaking(agent, {folder | some folder in input.gateway.wiki}),
		}
		lacking != set()
	},
)

exits_of_commands(_, false) := {"no_sandbox"}

exits_of_commands(agent, true) := union({
	{"off_sandbox"},
	{"exec_host" | exec_leaves(agent.sandbox.execHost)},
	{"backend" | backend := agent.sandbox.backend; not backend in {"docker", "podman", "remit"}},
	{"runtime" | some runtime in agent.runtimes; works_on_host(runtime)},
})

# Code Mode's own calls are refused, and those that its script makes are judged.
works_on_host(runtime) if {
	not confining(runtime)
	runtime.id != "code-mode"
}

# Those that a stored session opens in its sandbox.
exits_of_session(agent, stored) := union({
	{"exec_host" | leaves_by_exec(stored)},
	{"runtime" | some runtime in stored.runtimes; works_on_host(runtime)},
	{"mount" | some mount in workspace_mounts(agent, mounted_folder(stored)); breaking(agent, {mount}) != set()},
})

# What a session has in place of its agent's workspace. A worktree goes with the folder of which it is a copy.
mounted_folder(stored) := stored.repository if {
	stored.repository != ""
	stored.workspace == stored.worktree.path
} else := stored.workspace if {
	stored.workspace != ""
}

# The mounts of an agent's sandbox that have more than its grants give.
breaking_mounts(agent) := set() if {
	on_kernel(agent.sandbox)
} else := breaking(agent, sandbox_mounts(agent))

sandbox_mounts(agent) := workspace_mounts(agent, agent.workspace.path) | {mount |
	some bind in agent.binds
	mount := {"path": bind.source.path, "writable": bind.writable}
}

workspace_mounts(agent, folder) := {{"path": folder, "writable": agent.sandbox.workspaceAccess == "rw"} |
	not on_kernel(agent.sandbox)
	agent.sandbox.workspaceAccess != "none"
}

# The same of the extra paths that its memory searches.
breaking_memory(agent) := breaking(agent, {{"path": place.path, "writable": false} | some place in agent.memory})

breaking(agent, folders) := {folder | some folder in folders; not gives_whole(agent, folder.path, folder.writable)}

# The folders whose grants would close an exit. There are none if one has something that must stay hidden.
closing_grants(lacking) := lacking if {
	every folder in lacking {
		hidden_in(folder.path) == set()
		not write_protected(folder.path)
	}
} else := set()

# The tools of the table that a session loses by being bound.
unbounded_tools(agent, sandboxed) := tools_lost_by(object.keys(open_exits(agent, sandboxed))) if {
	narrowed(agent)
} else := set()

tools_lost_by(kinds) := {name | some kind in (kinds | constant_exits); some name in tools_that_take[kind]}

tools_that_take[kind] contains name if {
	some name, tool in tool_table
	some kind in exits_of_every_call(tool)
}

# Every tool that some layers offer and that some open exits take away, with the reason.
lost_tools(layers, kinds) := {name: exit_words[min(taken)] |
	some name, tool in object.union(provided_tools(layers), object.filter(tool_table, offered(layers)))
	taken := exits_of_every_call(tool) & (kinds | constant_exits)
	taken != set()
}
