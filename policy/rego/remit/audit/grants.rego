# The paths that a session has by itself. A seat is an agent's sessions, or its workers, in or out of the sandbox.
package remit.audit

import data.remit.lib

host := {"path": "/", "stored": "", "inWorkspaceOf": [], "aboveWorkspaceOf": [], "sensitive": []}

grant(place, writable, via, setting) := {"place": place, "writable": writable, "via": via, "setting": setting}

upper_bound(what, setting) := grant(host, true, sprintf("%s (upper bound)", [what]), setting)

seat(agent, boxed, worker) := {
	"boxed": boxed,
	"tools": offered(layers) - {"exec" | agent.execDenied; not boxed},
	"unclassified": unclassified(layers),
} if {
	layers := layers_of(agent, {"sandbox" | not boxed} | {"subagent" | not worker})
}

# regal ignore:boolean-assignment
has(at, classes) := of_class(at.tools, classes) != []

whole_host(via, setting) := grant(host, true, via, setting)

grants(agent, at) := union({
	own_grants(agent, at),
	{grant(place, false, "memory", "memory.search.extraPaths") | has(at, {"memory"}); some place in agent.memory},
	{grant(place, false, "skills", "skills.load.extraDirs") |
		has(at, {"shell", "read"})
		some place in input.gateway.skills
	},
	{upper_bound(what, "tools") | some what in at.unclassified},
	{upper_bound(what, "model") | some what in foreign_runtimes(agent.runtimes)},
	{upper_bound(what, "subagents") | has(at, {"spawn"}); some what in foreign_runtimes(agent.subagentRuntimes)},
	{whole_host("scheduled commands", "tools") | input.gateway.triggers; has(at, {"schedule"})},
})

runtime_name(id) := "Code Mode in Node" if {
	id == "code-mode"
} else := sprintf("runtime %s", [id])

foreign_runtimes(runtimes) := {runtime_name(runtime.id) |
	some runtime in runtimes
	not runtime.id in lib.confining_runtimes
}

own_grants(agent, at) := union({
	{grant(agent.workspace, agent.sandbox.workspaceAccess in writes, "workspace", "workspace") |
		agent.sandbox.workspaceAccess != "none"
		writes := {"rw" | has(at, {"shell", "write"})}
	},
	{grant(bind.source, bind.writable, "bind", "sandbox.docker.binds") | some bind in agent.binds},
	{whole_host("elevated commands", "tools.elevated") | has(at, {"shell"}); elevated(agent)},
	{whole_host("host commands", "tools.exec.host") |
		has(at, {"shell"})
		not agent.sandbox.execHost in lib.sandbox_hosts
	},
	{whole_host("host tools", "tools.sandbox.tools") | has(at, {"host"})},
	{upper_bound("the host's browser", "sandbox.browser.allowHostControl") |
		has(at, {"browser"})
		agent.sandbox.hostBrowser
	},
}) if {
	at.boxed
} else := union({
	{grant(agent.workspace, has(at, {"shell", "write"}), "workspace", "workspace")},
	{file_grant(at, agent.cwd, "cwd", "cwd") | agent.cwd.path != ""},
	host_grants(at, agent.workspaceOnly, "no sandbox", "sandbox.mode"),
})

# It is undefined for a seat with no tool for files.
file_grant(at, place, via, setting) := grant(place, has(at, {"shell", "write"}), via, setting) if {
	has(at, {"shell", "write", "read"})
}

host_grants(at, workspace_only, via, setting) := {grant(host, true, via, setting)} if {
	has(at, {"shell", "host", "browser"})
} else := {file_grant(at, host, via, setting) | not workspace_only}

# tools.fs.workspaceOnly binds a subagent to the folder that its parent chooses for it.
delegated_grants(agent, at) := {object.union(found, {"delegated": true}) |
	not at.boxed
	agent.workspaceOnly
	has(at, {"spawn"})
	child := {"tools": at.tools & seat(agent, false, true).tools}
	found := file_grant(child, host, "sessions_spawn in another folder", "tools")
}

override_grants(agent, session) := union({
	{found |
		true in {session.sandboxMode == "off", [session.permission, agent.sandbox.mode] == ["full", "off"]}
		some found in host_grants(seat(agent, false, false), session_confined(agent, session), via, "")
	},
	{whole_host(via, "") |
		leaves_by_exec(session)
		has(seat(agent, agent.sandbox.mode == "all", false), {"shell"})
	},
	{upper_bound(sprintf("%s in session %s", [what, session.key]), "") |
		some what in (foreign_runtimes(session.runtimes) - foreign_runtimes(agent.runtimes))
	},
	{file_grant(seat(agent, false, false), session.root, via, "") |
		true in {agent.sandbox.mode != "all", session.sandboxMode == "off"}
		session.root.path != ""
	},
}) if {
	via := sprintf("the overrides of session %s", [session.key])
}

session_confined(_, session) := false if session.permission == "full"

session_confined(agent, session) := agent.workspaceOnly if session.permission != "full"

leaves_by_exec(session) if not session.execHost in (lib.sandbox_hosts | {""})

leaves_by_exec(session) if session.execNode != ""

job_grants(id) := {upper_bound(sprintf("the scheduled command %s", [job.name]), "") |
	some job in input.gateway.jobs
	job.agent == id
}
